"""Claude Code's tools and their results. `PostToolBatch` has no error flag, so the text has to tell."""

from __future__ import annotations

from selfsense.hosts.calls import describe
from selfsense.hosts.fields import all_text, both_ends, content_text, mapping, string, tagged
from selfsense.text.paths import is_haystack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.engine.records import Call

KINDS = {
    **dict.fromkeys(("Bash", "PowerShell"), "shell"),
    **dict.fromkeys(("Read", "NotebookRead"), "read"),
    **dict.fromkeys(("Grep", "Glob", "LS", "WebSearch", "WebFetch"), "search"),
    **dict.fromkeys(("Edit", "MultiEdit", "Write", "NotebookEdit"), "edit"),
    **dict.fromkeys(("TodoWrite", "TaskCreate", "TaskUpdate", "TaskList", "ExitPlanMode", "AskUserQuestion"), "plan"),
    **dict.fromkeys(("Task", "Agent"), "delegate"),
    **dict.fromkeys(("TaskOutput", "BashOutput"), "wait"),
    "Skill": "skill",
}
REFUSALS = (
    "The user doesn't want to",
    "User chose to stay",
    "User rejected",
    "[Request interrupted",
    "Permission to use",
    "Permission for this",
    "This command requires approval",
    "Claude requested permissions",
    "Sibling tool call errored",
    "Cancelled",
    "Interrupted by user",
    "PreToolUse:",
)
FAILURES = (
    "Exit code ",
    "File does not exist",
    "File content (",
    "EISDIR",
    "Command timed out",
    "Timed out.",
)
NOTHING = ("No matches found", "No files found", "(Bash completed with no output)", "(No content)", "Tool ran without")
TRAILERS = ("Shell cwd was reset to", "<system-reminder>", "<timestamp>")
BACKGROUND = "Command running in background with ID: "
FEEDBACK = "the user said:\n"


def call(name: str, given: dict[str, Any], result: object, flagged: bool, root: str) -> Call:
    tool = name.rpartition("__")[2][:80]
    kind = KINDS.get(tool) or _kind_of_extension(name)
    output, status = _outcome(result_text(result), flagged, kind)
    path = string(given.get("file_path") or given.get("notebook_path"))
    target, detail, job = "" if kind in ("shell", "read", "edit") else all_text(given), "", ""
    if kind == "shell":
        target, detail = string(given.get("command")), string(given.get("description"))
        if output.startswith(BACKGROUND):
            job, status = output.removeprefix(BACKGROUND).partition(".")[0], "pending"
    elif kind == "read":
        target, detail = path, f"{all_text(given.get('offset'))} {all_text(given.get('limit'))}"
    elif kind == "edit":
        target, detail = path, all_text([given.get(key) for key in ("new_string", "content", "edits", "new_source")])
        kind = "plan" if "/.claude/plans/" in path else kind
    elif kind == "search":
        sought = [string(given.get(key)) for key in ("pattern", "query", "url", "glob")]
        place = string(given.get("path"))
        target = " ".join(filter(None, [*sought, "" if is_haystack(place) else place])) or target
        detail = f"{place.removeprefix(root)} {all_text(given.get('offset'))}"
    elif kind == "wait":
        target = job = string(given.get("task_id") or given.get("bash_id"))
    elif kind == "plan":
        detail = f"{target} {output[:1000] if tool == 'AskUserQuestion' else ''}"
    return describe(kind, tool, target, detail, output, status, root, job)


def result_text(result: object) -> str:
    if isinstance(result, dict):
        return content_text(result.get("content")) or string(result.get("stdout")) + string(result.get("stderr"))
    text = content_text(result)
    return text if text or not result else "(not text)"


def feedback(result: object) -> str:
    """What the person typed when they turned a call down."""
    text = result_text(result)[:8000]
    return _without_trailers(text.partition(FEEDBACK)[2]) if text.startswith(REFUSALS[0]) else ""


def _kind_of_extension(name: str) -> str:
    lower = name.lower()
    if "memor" in lower and any(verb in lower for verb in ("add", "create", "save", "store", "write", "update")):
        return "remember"
    return "search" if any(verb in lower.rpartition("__")[2] for verb in ("search", "query", "list_")) else "other"


def _outcome(text: str, flagged: bool, kind: str) -> tuple[str, str]:
    text = _without_trailers(both_ends(text, 24_000))
    if text.startswith("<tool_use_error>"):
        text, flagged = text.removeprefix("<tool_use_error>").removesuffix("</tool_use_error>"), True
    if text.startswith(REFUSALS) or (flagged and "requires approval" in text[:300]):
        return text, "refused"
    if kind == "wait" and "<status>" in text:
        if "<status>running" in text:
            return tagged(text, "output") or tagged(text, "stdout"), "pending"
        flagged = flagged or "<status>failed" in text or tagged(text, "exit_code") not in ("", "0")
        text = tagged(text, "output") or tagged(text, "stdout") or text
    flagged = flagged or text.startswith(FAILURES)
    if text.startswith("Exit code "):
        text = text.partition("\n")[2]
    return "" if text.startswith(NOTHING) else text, "failed" if flagged else "ok"


def _without_trailers(text: str) -> str:
    for trailer in TRAILERS:
        start = text.rfind(trailer, max(0, len(text) - 1500))
        if start == 0 or (start > 0 and text[start - 1] == "\n"):
            text = text[:start]
    return text.strip()


def arguments(block: dict[str, Any]) -> dict[str, Any]:
    return mapping(block.get("tool_input") or block.get("input"))
