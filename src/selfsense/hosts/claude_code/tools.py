"""Claude Code's tools and their results. A command has succeeded only if the host says so."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any
from selfsense.base.patterns import Pattern
from selfsense.base.record import all_text, both_ends, content_text, mapping, string, tagged
from selfsense.base.system import portable
from selfsense.hosts.tools import use_of
from selfsense.parse import tool_use
from selfsense.parse.call import Call
from selfsense.parse.tool_use import ToolUse, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json
    from selfsense.parse.call import Kind, Status

TOOLS: dict[Kind, str] = {
    "shell": "Bash PowerShell",
    "read": "Read NotebookRead",
    "search": "Grep Glob LS WebSearch WebFetch",
    "edit": "Edit MultiEdit Write NotebookEdit",
    "plan": "TodoWrite TaskCreate TaskUpdate TaskList ExitPlanMode AskUserQuestion",
    "delegate": "Task Agent SendMessage Workflow",
    "wait": "TaskOutput BashOutput",
    "skill": "Skill ToolSearch EnterPlanMode EnterWorktree ExitWorktree",
}

# How results begin. Refusals have more wordings than these, so none of them proves a success.
REFUSALS = (
    "The user doesn't want to",
    "User chose to stay",
    "User rejected",
    "[Request interrupted",
    "Permission to use",
    "Permission for this",
    "Claude requested permissions",
    "Sibling tool call errored",
    "Cancelled",
    "Interrupted by user",
    "PreToolUse:",
    "⚠️ COGNITIVE STATE:",  # our own reason, which an older host passes on bare
)
EXIT_CODE = "Exit code "
FAILURES = (
    EXIT_CODE,
    "File does not exist",
    "File content (",
    "EISDIR",
    "Command timed out",
    "Timed out.",
)
SILENT_SUCCESS = ("(Bash completed with no output)", "(No content)", "Tool ran without")
NOTHING = ("No matches found", "No files found", *SILENT_SUCCESS)
NEEDS_APPROVAL = Pattern(" approval", r"\A.{0,300} requires? approval")
JOB_ENDS = ("<status>completed", "<status>failed")
BACKGROUND = Pattern("background", r"\ACommand [^\n]{0,120}background[^\n]{0,40}ID: (\w{1,64})")
JOB_FILE = Pattern(".output", r"/tasks/(\w{1,64})\.output\b")
LINE_NUMBER = r"(?m)^ {0,8}\d{1,7}[\t→]"
CREATED_TASK = Pattern("Task #", r"^Task #(\w{1,20})")
# What the host adds after a result.
TRAILERS = ("Shell cwd was reset to", "<system-reminder>", "<timestamp>")


def call(name: str, given: Json, result: object, flagged: bool | None, root: str) -> Call:
    """`flagged` is whether the host calls it an error, and None if the host has not said."""
    use = use_of(name, given, TOOLS, root)
    _read_result(use, result_text(result), flagged, is_hosts_shell=name in TOOLS["shell"].split())
    if name == "PowerShell":
        use.target = portable(
            use.target
        )  # there a backslash separates folders, and escapes nothing
    if use.kind in ("shell", "read"):
        _note_job(use)
    elif use.kind == "edit" and "/.claude/plans/" in use.target:
        use.kind, use.edits = "plan", []
    elif name == "TaskCreate" and (created := CREATED_TASK.search(use.output)):
        use.todos = [tool_use.todo(created[1], given.get("subject"), "pending")]
    elif name == "TaskUpdate":
        use.todos = [tool_use.todo(all_text(given.get("taskId")), "", given.get("status"))]
    return describe(use, root)


def _note_job(use: ToolUse) -> None:
    """The background command that it starts, or whose output it looks at."""
    if use.kind == "shell" and (started := BACKGROUND.search(use.output)):
        use.job, use.status = started[1], "pending"
    elif looked_at := JOB_FILE.search(use.target):
        use.job, use.output = looked_at[1], re.sub(LINE_NUMBER, "", use.output)


def arguments(block: Json) -> Json:
    return mapping(block.get("tool_input") or block.get("input"))


def result_text(result: object) -> str:
    if isinstance(result, dict):
        streams = string(result.get("stdout")) + string(result.get("stderr"))
        return content_text(result.get("content")) or streams
    text = content_text(result)
    return "(not text)" if result and not text else text


def _read_result(use: ToolUse, text: str, flagged: bool | None, is_hosts_shell: bool) -> None:
    text = _without_trailers(both_ends(text, 24_000))
    if flagged is not False and text.startswith("<tool_use_error>"):
        text = text.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>")
        flagged = True
    use.status = _status(text, flagged, is_hosts_shell)
    if is_hosts_shell:
        use.has_exit_code = flagged is False or text.startswith((EXIT_CODE, *SILENT_SUCCESS))
    if use.kind == "wait" and "<status>" in text:
        text = _read_job(use, text)
    if use.status == "failed" and text.startswith(EXIT_CODE):
        text = text.partition("\n")[2]
    use.output = "" if text.startswith(NOTHING) else text


def _status(text: str, flagged: bool | None, is_hosts_shell: bool) -> Status:
    if flagged is False:
        return "ok"  # whatever it printed
    if text.startswith(FAILURES):
        return "failed"
    if text.startswith(REFUSALS) or NEEDS_APPROVAL.search(text):
        return "refused"
    if flagged:
        return "refused" if is_hosts_shell else "failed"  # a command that ran has an exit code
    return "ok"


def _read_job(use: ToolUse, text: str) -> str:
    """Returns the job's own output."""
    output = tagged(text, "output") or tagged(text, "stdout")
    if "<status>running" in text:
        use.status = "pending"
        return output
    use.has_exit_code = contains_any(text, JOB_ENDS)
    if "<status>failed" in text or tagged(text, "exit_code") not in ("", "0"):
        use.status = "failed"
    return output or text


def _without_trailers(text: str) -> str:
    for trailer in TRAILERS:
        start = text.rfind(trailer, max(0, len(text) - 1500))
        if start == 0 or (start > 0 and text[start - 1] == "\n"):
            text = text[:start]
    return text.strip()
