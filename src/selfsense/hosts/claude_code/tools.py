"""Claude Code's tools and their results. A command has succeeded only if the host says so."""

from __future__ import annotations

import re

from selfsense.base.fields import (
    all_text,
    both_ends,
    content_text,
    mapping,
    mappings,
    string,
    tagged,
)
from selfsense.base.lists import contains_any
from selfsense.base.patterns import Pattern
from selfsense.parse import tool_use
from selfsense.parse.call import Call, Edit
from selfsense.parse.paths import is_code_folder
from selfsense.parse.tool_use import ToolUse, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.parse.call import Kind, Status

    Json = dict[str, Any]

TOOLS: dict[Kind, tuple[str, ...]] = {
    "shell": ("Bash", "PowerShell"),
    "read": ("Read", "NotebookRead"),
    "search": ("Grep", "Glob", "LS", "WebSearch", "WebFetch"),
    "edit": ("Edit", "MultiEdit", "Write", "NotebookEdit"),
    "plan": (
        "TodoWrite",
        "TaskCreate",
        "TaskUpdate",
        "TaskList",
        "ExitPlanMode",
        "AskUserQuestion",
    ),
    "delegate": ("Task", "Agent", "SendMessage", "Workflow"),
    "wait": ("TaskOutput", "BashOutput"),
    "skill": ("Skill", "ToolSearch", "EnterPlanMode", "EnterWorktree", "ExitWorktree"),
}
KINDS = {tool: kind for kind, tools in TOOLS.items() for tool in tools}
SAVING_VERBS = ("add", "create", "save", "store", "write", "update")
SEARCHING_VERBS = ("search", "query", "list_")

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
    tool = name.rpartition("__")[2][:80]
    use = ToolUse(tool=tool, kind=KINDS.get(tool) or _kind_of_extension(name))
    if name not in KINDS:
        use.arguments = given
    if use.kind == "other" and isinstance(given.get("command"), str):
        use.kind = "shell"  # an extension's shell
    _read_result(use, result_text(result), flagged, is_hosts_shell=name in TOOLS["shell"])
    if use.kind == "shell":
        _read_command(use, given)
    elif use.kind == "read":
        _read_file(use, given)
    elif use.kind == "edit":
        _read_edit(use, given)
    elif use.kind == "search":
        _read_search(use, given, root)
    elif use.kind == "wait":
        use.target = use.job = string(given.get("task_id") or given.get("bash_id"))
    else:
        _read_other(use, given)
    return describe(use, root)


def arguments(block: Json) -> Json:
    return mapping(block.get("tool_input") or block.get("input"))


def result_text(result: object) -> str:
    if isinstance(result, dict):
        streams = string(result.get("stdout")) + string(result.get("stderr"))
        return content_text(result.get("content")) or streams
    text = content_text(result)
    return "(not text)" if result and not text else text


def _kind_of_extension(name: str) -> Kind:
    lower = name.lower()
    if "memor" in lower and contains_any(lower, SAVING_VERBS):
        return "remember"
    if contains_any(lower.rpartition("__")[2], SEARCHING_VERBS):
        return "search"
    return "other"


def _path(given: Json) -> str:
    return string(given.get("file_path") or given.get("notebook_path"))


def _read_command(use: ToolUse, given: Json) -> None:
    use.target = string(given.get("command"))
    if use.tool == "PowerShell":
        use.target = use.target.replace(
            "\\", "/"
        )  # there it separates folders, and escapes nothing
    use.detail = string(given.get("description"))
    if started := BACKGROUND.search(use.output):
        use.job = started[1]
        use.status = "pending"
    else:
        use.job = _job_of_file(use.target)


def _read_file(use: ToolUse, given: Json) -> None:
    use.target = _path(given)
    use.detail = f"{all_text(given.get('offset'))} {all_text(given.get('limit'))}"
    use.job = _job_of_file(use.target)
    if use.job:
        use.output = re.sub(LINE_NUMBER, "", use.output)


def _job_of_file(text: str) -> str:
    match = JOB_FILE.search(text)
    return match[1] if match else ""


def _read_edit(use: ToolUse, given: Json) -> None:
    use.target = _path(given)
    use.detail = all_text(
        [given.get(key) for key in ("new_string", "content", "edits", "new_source")]
    )
    if "/.claude/plans/" in use.target:
        use.kind = "plan"
        return
    changes = mappings(given.get("edits")) or [given]
    removed = "\n".join(string(change.get("old_string")) for change in changes)
    added = "\n".join(string(change.get("new_string")) for change in changes)
    edit = Edit(path=use.target, removed=removed, added=string(given.get("new_source")) or added)
    if "content" in given:
        edit.kind = "write"
        edit.added = string(given["content"])
    use.edits = [edit]


def _read_search(use: ToolUse, given: Json, root: str) -> None:
    sought = [string(given.get(key)) for key in ("pattern", "query", "url", "glob")]
    place = string(given.get("path"))
    if not is_code_folder(place):
        sought.append(place)
    use.target = " ".join(filter(None, sought)) or all_text(given)
    use.detail = f"{place.removeprefix(root)} {all_text(given.get('offset'))}"


def _read_other(use: ToolUse, given: Json) -> None:
    use.target = all_text(given)
    if use.kind == "plan":
        answer = use.output[:1000] if use.tool == "AskUserQuestion" else ""
        use.detail = f"{use.target} {answer}"
        _read_todos(use, given)


def _read_todos(use: ToolUse, given: Json) -> None:
    if use.tool == "TodoWrite":
        use.todos = tool_use.whole_list(given.get("todos"), "content")
        use.replaces_todos = True
    elif use.tool == "TaskCreate" and (created := CREATED_TASK.search(use.output)):
        use.todos = [tool_use.todo(created[1], given.get("subject"), "pending")]
    elif use.tool == "TaskUpdate":
        use.todos = [tool_use.todo(all_text(given.get("taskId")), "", given.get("status"))]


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
