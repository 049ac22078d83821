"""Codex's tools, under the names that its hooks and its rollouts give them."""

from __future__ import annotations

from selfsense.hosts.codex.results import Result
from selfsense.hosts.tools import use_of
from selfsense.parse.call import Call
from selfsense.parse.tool_use import ToolUse, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json
    from selfsense.parse.call import Kind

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
