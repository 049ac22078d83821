"""One tool call, boiled down to hashes, counts and short masked excerpts."""

from __future__ import annotations

from selfsense.base.record import Record, list_of, optional
from selfsense.model.act import Act
from selfsense.model.edit import Edit
from selfsense.model.place import Place
from selfsense.model.run import Run
from selfsense.model.todo import Todo

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    # `own` is a selfsense command.
    Kind = Literal[
        "shell", "read", "search", "edit", "plan", "skill", "delegate", "wait", "remember", "own",
        "other",
    ]  # fmt: skip
    # A `futile` call says that it did nothing. A `refused` one never ran.
    Status = Literal["ok", "failed", "empty", "pending", "futile", "refused"]
    # Tests leave `byproducts`, and the project's tasks and package manager write `generated` files.
    Writes = Literal["nothing", "byproducts", "generated", "anything"]

FREEDOM = ("nothing", "byproducts", "generated", "anything")  # from the least to the most


class Missing(Record):
    """The word of a command that an error calls missing or unknown."""

    kind: Literal["program", "option", "path"] = "program"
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
    UNSTORED = ("command", "written", "output", "places", "order")

    kind: Kind = "other"
    status: Status = "ok"
    has_exit_code: bool = False  # the host has said how its command, or its job, ended
    label: str = ""  # the command, or the tool and its target
    command: str = ""  # whole and unmasked, for the hook that saw it
    written: str = ""  # the same, before the project's folder was left out of its paths
    output: str = ""  # both its ends, unmasked, for the hook that saw it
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
