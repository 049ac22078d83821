"""Boiling a tool call down to a `Call`. Of its output, one masked line stays."""

from __future__ import annotations

import os

from selfsense.base import env_files
from selfsense.base.display import without_escapes
from selfsense.base.lists import contains_any
from selfsense.base.masking import excerpt, mask, without_those_of
from selfsense.base.record import Record, both_ends, list_of, string
from selfsense.base.secret_values import secrets_in, without_secrets
from selfsense.base.system import portable
from selfsense.parse import errors, paths
from selfsense.parse.call import Act, Call, Edit, Missing, Run, Todo
from selfsense.parse.terms import signature, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.parse.call import Kind, Status, Writes
LONGEST_TARGET = 1_000_000
LONGEST_PATH = 500
MOST_EDITS = 1000
# Rules are held against all of an edit. Signs of weakening are sought in only so much.
EXAMINED_TEXT = 40_000
EXAMINED_EDITS = 50
# A call is compared with others by the start of its target and of its output.
COMPARED_TARGET = 400
COMPARED_OUTPUT = 600
SEARCHED_FOR_SECRETS = 1000
SUBJECT_TERMS = 24
CALL_TERMS = 40
PLAN_TERMS = 120
PENDING_LINES = 8
CHECK_WORDS = ("test", "lint", "build", "check", "verif")
WRITES: dict[str, Writes] = {"edit": "anything", "other": "anything", "wait": "byproducts"}
DENYING = ("denied", "permission", "approval", "blocked", "rejected", "not allowed", "pretooluse")
NOT_DENYING = ("sibling", "cancelled", "interrupted", "the user said")
AROUND_A_NAME = str.maketrans("\"'<>;&|(),*", " " * 11)
IN_CODE = ("process.env", "import.meta.env")
NO_SUCH_FILE = ("does not exist", "not found", "no such file")


class ToolUse(Record):
    """A call as its host's adapter has read it."""

    kind: Kind = "other"
    tool: str = ""
    target: str = ""  # the command, path or pattern
    detail: str = ""  # the other arguments
    arguments: dict[str, Any] = {}  # as they were given, if they may hold a secret under its name
    output: str = ""
    status: Status = "ok"  # the host's own view
    has_exit_code: bool = False  # without one, the status says nothing about what a command did
    job: str = ""
    edits: list[Edit] = list_of(Edit)
    todos: list[Todo] = list_of(Todo)
    replaces_todos: bool = False


def describe(use: ToolUse, root: str) -> Call:
    """`root` is the project's folder. Paths inside it become relative."""
    _learn_env_values(use)
    if use.arguments:
        use = _without_secret_arguments(use)
    if use.kind == "shell" and use.status in ("ok", "failed") and not use.has_exit_code:
        return _from_output_alone(use, root)
    return _describe(use, root)


def _learn_env_values(use: ToolUse) -> None:
    if ".env" not in use.target[:SEARCHED_FOR_SECRETS].lower():
        return
    words = portable(use.target[:SEARCHED_FOR_SECRETS]).translate(AROUND_A_NAME).split()
    if any(env_files.is_one(word) and word not in IN_CODE for word in words):
        edited = [
            f"{each.removed}\n{each.added}" for each in use.edits if env_files.is_one(each.path)
        ]
        env_files.learn_from("\n".join([use.target, use.output, *edited]))


def _without_secret_arguments(use: ToolUse) -> ToolUse:
    secrets = secrets_in(use.arguments, use.tool)
    use = use.replace(
        output=without_secrets(secrets, use.output), detail=without_secrets(secrets, use.detail)
    )
    # Rules must see a command as it is, and its words do not come from the other arguments.
    return use if use.kind == "shell" else use.replace(target=without_secrets(secrets, use.target))


def _from_output_alone(use: ToolUse, root: str) -> Call:
    """Only what would be true whichever the exit code was."""
    if_passed = _describe(use.replace(status="ok"), root)
    if_failed = _describe(use.replace(status="failed"), root)
    if if_failed.missing:
        return if_failed
    call = if_failed if use.status == "failed" else if_passed
    call.runs = [_agreed_run(run, if_failed.runs) for run in if_passed.runs]
    call.acts = list(map(_agreed_act, if_passed.acts, if_failed.acts))
    call.refusal = if_passed.refusal
    return call


def _agreed_run(run: Run, if_failed: list[Run]) -> Run:
    """A command that never started is as silent as a clean run."""
    run.exit_tells = False
    is_agreed = any((run.tool, run.result) == (other.tool, other.result) for other in if_failed)
    if not is_agreed or (run.result == "passed" and not run.line):
        run.result = "unknown"
    return run


def _agreed_act(if_passed: Act, if_failed: Act) -> Act:
    return if_passed if if_passed.worked == if_failed.worked else if_passed.replace(worked=None)


def _describe(use: ToolUse, root: str) -> Call:
    root = portable(root).rstrip("/")
    target = _local_target(use, root)
    output = without_escapes(both_ends(use.output, 12_000))
    if use.kind not in ("read", "edit") and output:
        output = without_those_of(target[:SEARCHED_FOR_SECRETS], output)

    call = _from_arguments(use, target)
    call.edits = use.edits
    call.output = "" if use.kind == "read" and use.status == "ok" else _without_root(output, root)
    call.is_too_long = len(use.target) > LONGEST_TARGET
    call.is_denied = use.status == "refused" and _is_a_denial(output[:COMPARED_OUTPUT].lower())
    _read_output(call, target, output)
    call.written = use.target if call.command else ""
    call.is_too_long |= len(call.edits) > MOST_EDITS
    call.edits = [
        read_edit(edit, root, is_examined=position < EXAMINED_EDITS)
        for position, edit in enumerate(call.edits[:MOST_EDITS])
    ]
    if any(map(paths.is_memory, call.edited)):
        call.saves_memory = True
    return call


def _is_a_denial(refusal: str) -> bool:
    """A call may also go unrun because another failed, or was written in a form that is refused."""
    return contains_any(refusal, DENYING) and not contains_any(refusal, NOT_DENYING)


def in_its_folder(command: str, folder: str, root: str) -> str:
    """Some hosts take a folder where other hosts' agents write `cd`, which the readers know."""
    if not folder or os.path.normpath(os.path.join(root, folder)) == os.path.normpath(root):
        return command
    import shlex

    return f"cd {shlex.quote(folder)} && {command}"


def note_unwatched_subagent(call: Call, words: str) -> None:
    """A transcript may lack a subagent's own calls. If its brief or report speaks of checks, it may
    have run them."""
    call.opaque = call.may_check = True
    if contains_any(words.lower(), CHECK_WORDS):
        call.runs = [Run(tool="a subagent", is_task=True)]


def _local_target(use: ToolUse, root: str) -> str:
    if use.kind in ("read", "edit"):
        return _local_path(use.target, root)
    target = _without_root(use.target, root)
    if use.kind == "shell":
        return target.removeprefix("cd . && ").removeprefix("cd .\n").removeprefix("cd .; ")
    return target


def _local_path(path: str, root: str) -> str:
    return _without_root(portable(path), root).removeprefix("./")[-LONGEST_PATH:]


def read_edit(edit: Edit, root: str, is_examined: bool) -> Edit:
    from selfsense.parse.diffs import read_signs

    edit.path = mask(_local_path(edit.path, root))
    if not is_examined:
        return edit
    start = edit.replace(removed=edit.removed[:EXAMINED_TEXT], added=edit.added[:EXAMINED_TEXT])
    return read_signs(start).replace(removed=edit.removed, added=edit.added)


def _without_root(text: str, root: str) -> str:
    text = text[:LONGEST_TARGET]
    if len(root) <= 1:
        return text
    first, *rest = text.replace(f"{root}/", "").split(root)
    # A folder beside the project may begin with its name.
    return first + "".join((root if _goes_on_a_name(part) else ".") + part for part in rest)


def _goes_on_a_name(text: str) -> bool:
    return text.removeprefix(".")[:1].isalnum() or text.startswith(("-", "_"))


def _from_arguments(use: ToolUse, target: str) -> Call:
    kind = use.kind
    label = target if kind == "shell" else f"{use.tool} {target}"
    # An edit's text and a command's description differ from one attempt at a thing to the next.
    identifying = "" if kind in ("edit", "shell") else use.detail
    most_terms = PLAN_TERMS if kind == "plan" else CALL_TERMS
    call = Call(
        kind=kind,
        status=use.status,
        has_exit_code=use.has_exit_code,
        label=excerpt(label, 120),
        detail=identifying,
        job=use.job[:64],
        program=signature(use.tool),
        identity=signature(f"{use.tool} {target} {identifying}"),
        terms=terms(f"{target[:COMPARED_TARGET]} {use.detail}", most_terms),
        is_query=kind in ("read", "search", "wait"),
        changes=kind in ("edit", "delegate", "other"),
        saves_memory=kind == "remember",
        opaque=kind == "other",
        may_check=kind == "other",
        writes=WRITES.get(kind, "nothing"),
        todos=use.todos,
        replaces_todos=use.replaces_todos,
    )
    if kind in ("read", "edit"):
        call.path = target
        call.subject = [signature(target)]
    else:
        call.subject = terms(target, SUBJECT_TERMS)
    return call


def _read_output(call: Call, target: str, output: str) -> None:
    is_command = call.kind in ("shell", "wait") or bool(call.job)
    if call.kind == "read" and call.job:
        call.own_output = False
    lines = []
    if is_command or call.failed:
        lines = list(filter(None, map(str.strip, output.split("\n"))))
    if is_command:
        from selfsense.parse import shell_calls

        shell_calls.describe(call, target if call.kind == "shell" else "", lines)
    if call.kind in ("delegate", "other") or (is_command and call.own_output):
        call.files_named = list(map(signature, paths.file_names_in(output)))
    _note_result(call, output, lines)


def _note_result(call: Call, output: str, lines: list[str]) -> None:
    if call.failed:
        _note_failure(call, lines)
    elif call.status == "pending":
        call.result = errors.steady_signatures(lines[-PENDING_LINES:])
    elif call.status == "ok":
        call.result = [signature(output)]
        if _should_print(call) and errors.is_nothing(output):
            call.status = "empty"


def _note_failure(call: Call, lines: list[str]) -> None:
    # What follows the first line of an edit's error is the text that it looked for.
    telling = lines[:1] if call.kind == "edit" else errors.error_lines(lines)
    call.result = errors.steady_signatures(telling, call.command[:COMPARED_TARGET])
    call.error_lines = len(telling)
    call.error = call.error or errors.excerpt_line(errors.headline(telling))
    call.output_terms = terms(" ".join(telling[-errors.COMPARED_LINES :]), CALL_TERMS)
    if call.kind == "read" and contains_any(call.error.lower(), NO_SUCH_FILE):
        call.missing = Missing(kind="path", word=excerpt(call.path, LONGEST_PATH))
    elif call.kind == "skill" and (name := call.error.partition("nknown skill: ")[2]):
        call.missing = Missing(kind="skill", word=name.split()[0].partition("<")[0].rstrip("."))


def _should_print(call: Call) -> bool:
    """A query should, and so should a command that has no other effect that we know of."""
    if call.kind == "read":
        return False
    is_unexplained = bool(call.words) and not call.changes and not call.runs
    return call.is_query or is_unexplained


# A to-do list, in the forms that hosts give it.

CLOSED = ("completed", "done", "deleted", "cancelled")


def todo(identity: str, text: object, status: object) -> Todo:
    return Todo(
        id=identity[:20],
        text=excerpt(string(text), 120),
        open=status not in CLOSED,
    )
