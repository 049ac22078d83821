"""Codex's tools, under the names that its hooks and its rollouts give them."""

from __future__ import annotations

import os

from selfsense.base.fields import all_text, mapping, string
from selfsense.base.lists import contains_any
from selfsense.hosts.codex import results
from selfsense.hosts.codex.results import Result
from selfsense.parse.call import Call
from selfsense.parse.tool_use import ToolUse, describe, in_its_folder, whole_list

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.parse.call import Kind

    Json = dict[str, Any]

TOOLS: dict[Kind, tuple[str, ...]] = {
    "shell": ("Bash", "exec_command", "shell", "shell_command"),
    "edit": ("apply_patch",),
    "read": ("view_image",),
    "plan": ("update_plan", "request_user_input"),
    "delegate": (
        *("spawn_agent", "wait_agent", "resume_agent", "close_agent"),
        *("send_input", "send_message", "followup_task"),
    ),
}
KINDS = {tool: kind for kind, tools in TOOLS.items() for tool in tools}
SEARCHING_VERBS = ("search", "query", "list_")
SHELL_FLAGS = ("-c", "-lc", "-Command")


def call(name: str, given: Json, result: object, flagged: bool, root: str) -> Call:
    ended = results.of_response(result)
    if flagged:
        ended.status = "failed"
    return finished(use_of(name, given, root), ended, root)


def use_of(name: str, given: Json, root: str) -> ToolUse:
    # A hook's name for a tool begins with its namespace.
    tool = name.rpartition("__")[2].removeprefix("collaboration")[:80]
    use = ToolUse(tool=tool, kind=_kind(name, tool), target=all_text(given))
    if name not in KINDS:
        use.arguments = given
    if use.kind == "shell":
        use.tool = "Bash"
        use.target = in_its_folder(command_in(given), string(given.get("workdir")), root)
    elif use.kind == "edit":
        _read_patch(use, given, root)
    elif use.kind == "read":
        use.target = string(given.get("path"))
    elif use.kind == "plan":
        _read_plan(use, given)
    return use


def _kind(name: str, tool: str) -> Kind:
    if tool in KINDS and not name.startswith("mcp__"):
        return KINDS[tool]
    return "search" if contains_any(tool.lower(), SEARCHING_VERBS) else "other"


def command_in(given: Json) -> str:
    """A line, or the words of one."""
    command = given.get("cmd") or given.get("command")
    if not isinstance(command, list):
        return string(command)
    words = list(map(string, command))
    if words[1:] and words[-2] in SHELL_FLAGS:
        return words[-1]
    import shlex

    return shlex.join(words)


def _read_patch(use: ToolUse, given: Json, root: str) -> None:
    from selfsense.parse import patches

    use.edits = patches.edits_in(string(given.get("command") or given.get("input")))
    for path, change in mapping(given.get("changes")).items():
        use.edits += patches.edits_by_change(path, mapping(change))
    folder = string(given.get("workdir")) or root
    for edit in use.edits:
        edit.path = os.path.normpath(os.path.join(folder, edit.path))
    use.target = use.edits[0].path if use.edits else ""
    use.detail = all_text([edit.added for edit in use.edits])


def _read_plan(use: ToolUse, given: Json) -> None:
    use.detail = use.target
    use.todos = whole_list(given.get("plan"), "step")
    use.replaces_todos = "plan" in given


def finished(use: ToolUse, result: Result, root: str) -> Call:
    ended = use.replace(
        output=result.output,
        status=result.status,
        has_exit_code=result.has_exit_code,
        job=use.job or result.job,
    )
    return describe(ended, root)
