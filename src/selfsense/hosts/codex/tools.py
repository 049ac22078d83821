"""Codex's tools: their names, how a call ended, and what can be read from a script."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.patterns import Pattern
from selfsense.base.record import Record, both_ends, content_text, mapping, mappings, string, tagged
from selfsense.hosts import tools
from selfsense.hosts.tools import use_of
from selfsense.ledger.events import Event
from selfsense.parse.call import Call
from selfsense.parse.shell import Script
from selfsense.parse.tool_use import ToolUse, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.base.record import Json
    from selfsense.parse.call import Kind, Status


# How a call ended, from the text that Codex gives the model or from a finished item.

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


# Codex's tools, under the names that its hooks and its rollouts give them.

TOOLS: dict[Kind, str] = {
    "shell": "Bash",
    "edit": "apply_patch",
    "read": "view_image",
    "plan": "update_plan request_user_input",
    "delegate": "spawn_agent wait_agent resume_agent close_agent "
    "send_input send_message followup_task",
}


def named_use(name: str, given: Json, root: str) -> ToolUse:
    """A hook's name for a tool begins with its namespace, and a rollout has three for the shell."""
    name = "Bash" if name in ("exec_command", "shell", "shell_command") else name
    name = (
        name if name.startswith("mcp__") else name.rpartition("__")[2].removeprefix("collaboration")
    )
    return use_of(name, given, TOOLS, root)


def finished(use: ToolUse, result: Result, root: str) -> Call:
    ended = use.replace(
        output=result.output,
        status=result.status,
        has_exit_code=result.has_exit_code,
        job=use.job or result.job,
    )
    return describe(ended, root)


COMMAND = "tools.exec_command("
PATCH = "apply_patch"
LITERAL = r"""["']?\s{0,9}:\s{0,9}(["'`])((?:\\[\s\S]|(?!\1)[^\\]){0,20000})\1\s{0,99}[,}]"""
FIELDS = {name: Pattern(name, rf"\b{name}{LITERAL}") for name in ("cmd", "workdir")}
JOB = Pattern('"session_id":', r'(?<!\\)"session_id": ?(\d{1,20})')
FAILED_PATCH = Pattern(PATCH_FAILURE, PATCH_FAILURE + r"(.{1,1000})")
FAILED_FILE = Pattern(":", r"(?:lines in|to update|' in) (.{1,500}?)(?::|$)")
POLL = Pattern("write_stdin", r"tools\.write_stdin\(\{\W{0,9}session_id\W{1,9}(\d{1,20})")
OTHER_CALL = Pattern(
    "tools.", r"\btools\.(?!exec_command|write_stdin|update_plan|view_image|web__)\w{1,99}\("
)
BRANCH = Pattern("if|for|while|=>|?|&&", r"\b(?:if|for|while)\b|=>|\?|&&")
STRING = Pattern("", r"""(["'`])(?:\\[\s\S]|(?!\1)[^\\])*\1""")
MOST_COMMANDS = 50


def count_commands(script: str) -> int:
    return script.count(COMMAND)


def commands_in_script(script: str) -> list[dict[str, Any]]:
    """The arguments of each command. Those that the script computes are empty."""
    return [
        {name: _literal(pattern, code) for name, pattern in FIELDS.items()}
        for code in script.split(COMMAND)[1:][:MOST_COMMANDS]
    ]


def _literal(pattern: Pattern, code: str) -> str:
    found = pattern.search(code)
    if found is None or (found[1] == "`" and "${" in found[2]):
        return ""
    mark, body = found.groups()
    if mark != '"':
        body = body.replace(f"\\{mark}", mark).replace('"', '\\"')
    return str(json_object(f'{{"text": "{body}"}}').get("text", ""))


def polls_in_script(script: str) -> list[str]:
    """The jobs at which it looks."""
    return [found[1] for found in POLL.matches(script)][:MOST_COMMANDS]


def count_other_calls(script: str) -> int:
    """Of those that may change or check something, and are no command."""
    return OTHER_CALL.count(_code_of(script))


def has_branches(script: str) -> bool:
    return BRANCH.search(_code_of(script).rpartition(COMMAND)[0]) is not None


def _code_of(script: str) -> str:
    return STRING.compiled.sub('""', script[:200_000])


def printed_by(output: object) -> list[str]:
    """Each text that a script has printed. The first block is the host's own header."""
    texts = [string(each.get("text")) for each in mappings(output)] or [string(output)]
    header, _, rest = texts[0].partition(HEADER_END)
    return [rest] * bool(rest) + texts[1:] if header.startswith("Script completed") else []


def of_printed(text: str) -> Result:
    """A command's whole result as JSON, or only its output."""
    whole = json_object(text) if text.startswith("{") and '"wall_time_seconds"' in text else {}
    if "session_id" in whole and "exit_code" not in whole:
        job = str(whole["session_id"])[:LONGEST_JOB_ID]
        return Result(output=string(whole.get("output")), status="pending", job=job)
    return exited(string(whole.get("output")) if whole else text, whole.get("exit_code"))


def jobs_in_output(output: str) -> list[str]:
    """The commands that had not ended when the script printed their results."""
    return [found[1] for found in JOB.matches(output)][:MOST_COMMANDS]


def failed_patch(script: str, output: str) -> tuple[str, str] | None:
    """The file and the error, if a patch did not apply."""
    failure = FAILED_PATCH.search(output) if PATCH in script else None
    if failure is None:
        return None
    named = FAILED_FILE.search(failure[1])
    return named[1] if named else "", failure[1]


# The two ways in which a skill's text reaches the model.


def pasted_skill(message: str) -> list[Event]:
    """The person has named it."""
    text = message.partition("</path>")[2].rpartition("</skill>")[0]
    return _loaded(tagged(message, "path"), text)


def skill_read_by(line: str, output: str, root: str) -> list[Event]:
    """Only if the line shows nothing else, so that its output is the skill's text."""
    paths = [
        command.locate(word)
        for command in Script(line).working
        for word in command.operands
        if "/" in word or word.endswith(".md")
    ]
    if len(paths) != 1 or not paths[0].endswith("SKILL.md"):
        return []
    return _loaded(os.path.join(root, paths[0]), output)


def _loaded(path: str, text: str) -> list[Event]:
    path = path.replace("\0", "")
    skill = tools.load(os.path.basename(os.path.dirname(path)), path, text)
    if skill is None:
        return []
    skill.first_line = 1  # both ways begin at the top of the file
    return [skill]
