"""How a call ended, from the text that Codex gives the model or from a finished item."""

from __future__ import annotations

from selfsense.base import files
from selfsense.base.fields import both_ends, content_text, mapping, string
from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json
    from selfsense.parse.call import Status

LONGEST_RESULT = 24_000
LONGEST_JOB_ID = 20
HEADER_END = "\nOutput:\n"
HEADER_STARTS = ("Chunk ID: ", "Command: ", "Wall time", "Exit code: ")
EXIT_LINES = ("Process exited with code ", "Exit code: ")
RUNNING_LINE = "Process running with session ID "
LEGACY_JSON = '{"output":'
PATCH_SUCCESS = "Success"
PATCH_FAILURE = "apply_patch verification failed: "
# How the result of a call that never ran begins.
REFUSALS = (
    "Command blocked by PreToolUse hook",
    "Tool call blocked by PreToolUse hook",
    "exec_command failed",
    "exec command rejected",
    "patch rejected",
    "failed to parse function arguments",
)
FAILURES = (PATCH_FAILURE, "collab spawn failed", "tool call error", "unable to locate image")


class Result(Record):
    output: str = ""
    status: Status = "ok"
    has_exit_code: bool = False  # without one, a command's `ok` only means that it is over
    job: str = ""  # the command is still running


def exited(output: str, code: object) -> Result:
    """Codex gives -1 to a command that it has stopped, which says nothing about the command."""
    output = both_ends(output, LONGEST_RESULT)
    if not isinstance(code, int) or code < 0:
        return Result(output=output)
    return Result(output=output, status="failed" if code else "ok", has_exit_code=True)


def of_command_item(item: Json) -> Result:
    if item.get("exit_code") is None and item.get("status") in ("failed", "declined"):
        return Result(status="refused")
    return exited(string(item.get("aggregated_output")), item.get("exit_code"))


def of_response(response: object) -> Result:
    """What a hook is given. A command's is its bare output, which could say anything."""
    if isinstance(response, dict):
        status: Status = "failed" if response.get("isError") else "ok"
        return Result(output=content_text(response.get("content")), status=status)
    return Result(output=both_ends(content_text(response), LONGEST_RESULT))


def of_text(text: str) -> Result:
    """What the model is given."""
    if text.startswith(REFUSALS):
        return Result(status="refused")
    if text.startswith(FAILURES):
        return Result(output=both_ends(text.removeprefix(PATCH_FAILURE)), status="failed")
    if text.startswith(LEGACY_JSON):
        stored = json_object(text)
        code = mapping(stored.get("metadata")).get("exit_code")
        return exited(string(stored.get("output")), code)
    if text.startswith(HEADER_STARTS):
        return _under_header(text)
    return Result(output=both_ends(text, LONGEST_RESULT))


def was_tried(patch: Result) -> bool:
    """Whether Codex says that it tried a patch. Its refusals have more wordings than we know."""
    return patch.has_exit_code or patch.status == "failed" or patch.output.startswith(PATCH_SUCCESS)


def _under_header(text: str) -> Result:
    header, _, output = text.partition(HEADER_END)
    for line in reversed(header.split("\n")):  # the command comes first, and may have many lines
        if line.startswith(RUNNING_LINE):
            job = line.removeprefix(RUNNING_LINE)[:LONGEST_JOB_ID]
            return Result(output=both_ends(output, LONGEST_RESULT), status="pending", job=job)
        if line.startswith(EXIT_LINES):
            code = line.rpartition(" ")[2][:LONGEST_JOB_ID]
            return exited(output, int(code) if code.isdecimal() else None)
    return exited(output, None)


def json_object(text: str) -> Json:
    return files.object_in(text.encode("utf-8", "replace"))
