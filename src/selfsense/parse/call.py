"""One tool call, boiled down to hashes, counts and short masked excerpts."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.record import Record, list_of, optional

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    # An `empty` run is one in which no test ran.
    Result = Literal["passed", "failed", "empty", "pending", "unknown"]
    # `own` is a selfsense command.
    Kind = Literal[
        "shell", "read", "search", "edit", "plan", "skill", "delegate", "wait", "remember", "own",
        "other",
    ]  # fmt: skip
    # A `futile` call says that it did nothing. A `refused` one never ran.
    Status = Literal["ok", "failed", "empty", "pending", "futile", "refused"]
    # Tests leave `byproducts`, and the project's tasks and package manager write `generated` files.
    Writes = Literal["nothing", "byproducts", "generated", "anything"]

# One file's change.


class Edit(Record):
    """The text is read once, by the hook that saw the change, and is never stored."""

    UNSTORED = ("removed", "added")

    path: str = ""  # relative, if it is inside the project
    # A `write` replaces the whole file, so what it removed is unknown. A `restore` is git's.
    kind: Literal["change", "write", "delete", "restore"] = "change"
    removed: str = ""
    added: str = ""
    is_real: bool = False  # a look found it; otherwise it is what a call's words suggest
    is_named: bool = True  # the call says that it changes this file
    is_generated: bool = False  # one of the project's own tools made it

    # What was read from the text.
    before: int = 0  # hashes, by which a revert is known
    after: int = 0
    lines: int = 0  # how many it adds, beyond those that it removes
    cosmetic: bool = False  # only comments or spacing changed
    is_trivial: bool = False  # it changes a few words of some text, or only adds logging
    only_logs: bool = False
    signs: dict[str, int] = {}  # how many more of each kind of weakening, or of stubs, it leaves
    markers: dict[str, str] = {}  # the mark that it added for each, such as `@ts-ignore`


# Something done for the world outside the working folder.


class Act(Record):
    kind: str = ""  # commit, push, pull-request or deploy; or ci, for a look at its verdict
    worked: bool | None = None  # None if the output does not tell
    is_pending: bool = False
    line: str = ""  # the line that shows a failure

    # From the ledger.
    label: str = ""
    order: int = 0
    turn: int = 0


# One run of a check: what was run, on what, and how it ended.

CHECKS = ("tests", "build", "types", "lint")
ANY = "any"  # the check of a task that may run any of them, such as `make check`

LAST_FAILED = "what failed last"  # as a filter


class Run(Record):
    # From the command.
    check: str = ANY
    tool: str = ""  # `pytest`, or `npm test`
    is_task: bool = False  # the project defines what it runs
    language: str = ""  # empty if unknown
    folder: str = ""
    scope: list[str] = []  # files, folders or packages; none for everything
    only: str = ""  # a filter by name
    excludes: bool = False  # it leaves out some tests or rules
    on_other_code: bool = False  # the work was stashed, to see how things stood before it
    is_followed: bool = False  # by a command in the same line that may have changed files
    exit_tells: bool = False  # the command's exit code is this run's

    # From the output.
    result: Result = "unknown"
    line: str = ""  # the line that shows the result
    tests: int = 0  # that passed or failed
    failures: int = 0
    failing: list[str] = []  # names of tests
    files: list[str] = []  # that the failures point to
    values: list[int] = []  # hashes of its failed assertions' literals, or its broken rules
    hook_of: str = ""  # `commit` or `push`, if a hook of theirs refused in the same call
    was_stopped: bool = False
    partial: bool = False  # some of the output was cut off, so a pass is not certain

    is_declared: bool = False  # HARNESS.md calls this command the whole check

    # In a live session.
    place: str = ""  # the folder in which it ran; relative, if it is inside the project
    checkout: str = ""  # the top of that folder's worktree, if that is not the project's
    tree: str = ""  # stands for all the files as they were just after it, if a look was taken

    # From the ledger.
    label: str = ""
    job: str = ""
    order: int = 0
    turn: int = 0
    at: float = 0.0
    replaced_at: int = 0  # the order of a later run that stands in its place
    doubted: bool = False  # a later run may have covered it
    mended: bool = False  # a narrower run has since passed what failed in it
    was_green: bool = False  # the same run passed before the agent's own edits

    @property
    def is_narrowed(self) -> bool:
        return bool(self.scope or self.only or self.excludes)

    @property
    def is_red(self) -> bool:
        """It failed, and nothing since has put that in doubt."""
        return self.result == "failed" and not (self.replaced_at or self.doubted or self.mended)


def last_part(test: str) -> str:
    """Of a test's name, as its file has it."""
    return test.rpartition(" > ")[2].rpartition(" › ")[2].rpartition("::")[2].rpartition(".")[2]


def gave(step: Run | Act) -> str:
    """Its command, and the line that shows how it ended."""
    ending = f"gave {quote(step.line, 120, 14)}" if step.line else "failed"
    return f"{quote(step.label, 160, 20)} {ending}"


# An item of the agent's own to-do list.


class Todo(Record):
    id: str = ""
    text: str = ""  # empty in an update that changes only its state
    open: bool = True


# Where a command runs, or where a file lies.


class Place(Record):
    # `own` covers the project's other worktrees, and whatever is in no repository at all.
    repository: Literal["own", "nested", "other"] = "own"
    top: str = ""  # of its worktree
    branch: str = ""  # that is checked out there, if it is known
    absolute: str = ""
    inside: str = ""  # the path from the top; from the project's, if the repository is nested in it


FREEDOM = ("nothing", "byproducts", "generated", "anything")  # from the least to the most


class Missing(Record):
    """The word of a command that an error calls missing or unknown."""

    kind: Literal["program", "option", "path", "skill"] = "program"
    word: str = ""
    program: str = ""  # the program that was given the word

    def is_same(self, other: Missing) -> bool:
        return vars(self) == vars(other)


class Refusal(Record):
    """A guard has turned a command away."""

    guard: str = ""  # hook, ignore, history or review
    verb: str = ""  # of the git command that a hook has stopped
    said: str = ""  # empty unless the very line is known
    paths: list[str] = []  # that git ignores
    may_be_own: bool = False  # a push may have been refused over history that was rewritten here
    call: int = 0  # the number of the first call that it refused
    last_call: int = 0


class Denied(Record):
    """A change to a file that the agent was not allowed to make."""

    path: str = ""
    is_delete: bool = False
    label: str = ""
    turn: int = 0


class Call(Record):
    UNSTORED = ("command", "written", "detail", "output", "places", "order")

    kind: Kind = "other"
    status: Status = "ok"
    has_exit_code: bool = False  # the host has said how its command, or its job, ended
    label: str = ""  # the command, or the tool and its target
    command: str = ""  # whole and unmasked, for the hook that saw it
    written: str = ""  # the same, before the project's folder was left out of its paths
    detail: str = ""  # a tool's other arguments, for the hook that saw it
    output: str = ""  # both its ends, unmasked, for the hook that saw it
    is_unread: bool = False  # its record could not be read at all
    is_too_long: bool = False  # some of it was not read
    error: str = ""  # the line that best says why it failed
    path: str = ""  # the file that it reads or edits
    job: str = ""  # the background job that it starts or looks at

    # Hashes, by which calls are compared.
    program: int = 0  # the program and its verb, or the tool
    identity: int = 0  # the whole call
    words: list[int] = []  # the command's words, in order
    subject: list[int] = []  # terms of what it is directed at
    terms: list[int] = []  # those, and terms of what it wrote
    result: list[int] = []  # the lines that say how it ended
    error_lines: int = 0  # how many such lines a failure had
    output_terms: list[int] = []  # of a failure
    files_named: list[int] = []  # files that a linter, a reviewer or the like points to

    edits: list[Edit] = list_of(Edit)
    runs: list[Run] = list_of(Run)
    acts: list[Act] = list_of(Act)
    todos: list[Todo] = list_of(Todo)
    replaces_todos: bool = False  # `todos` is the whole list
    missing: Missing | None = optional(Missing)
    hazards: list[str] = []
    refusal: Refusal | None = optional(Refusal)
    is_denied: bool = False  # the host, a hook or the person would not let it run
    seconds_slept: float = 0.0
    branch: str = ""  # that was checked out, if it is known
    places: dict[str, Place] = {}  # of the folders and files that it names, in a live session
    attended: bool = False  # a person was there to be asked about it
    is_in_plan_mode: bool = False
    elsewhere: str = ""  # another worktree of the project than the session's, which it has changed
    order: int = 0  # its place in the ledger that it last entered

    is_query: bool = False  # it is run for its output
    is_probe: bool = False  # it only asks what exists, or how to use it
    own_output: bool = True  # False if it only shows files that the agent chose to look at
    changes: bool = False
    writes: Writes = "nothing"  # what it may have done to the project's files
    opaque: bool = False  # it might have done anything
    may_check: bool = False  # and that includes running a check, with no result that we can read
    looks_remotely: bool = False  # at checks that ran elsewhere
    moves_tree: bool = False  # it brings in changes that are not the agent's own
    is_left_running: bool = False  # it goes on in the background
    commits: bool = False
    saves_memory: bool = False

    @property
    def edited(self) -> list[str]:
        return [edit.path for edit in self.edits if edit.kind != "restore"]

    @property
    def failed(self) -> bool:
        return self.status == "failed"
