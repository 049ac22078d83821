"""Gemini CLI's prompts, tools and results, as events. A command that fails is no error there."""

from __future__ import annotations

import os
import re

from selfsense.base.record import both_ends, string, tagged
from selfsense.hosts import tools
from selfsense.hosts.json_hooks import prompt_or_phrase, typed_command
from selfsense.ledger.events import Event
from selfsense.parse.call import Call
from selfsense.parse.tool_use import ToolUse, describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json
    from selfsense.parse.call import Kind

SHELL = "run_shell_command"
TOOLS: dict[Kind, str] = {
    "shell": SHELL,
    "read": "read_file",
    "search": "grep_search search_file_content glob list_directory read_many_files web_fetch "
    "google_web_search",
    "edit": "replace write_file",
    "plan": "write_todos ask_user enter_plan_mode exit_plan_mode update_topic complete_task",
    "skill": "activate_skill",
    "delegate": "invoke_agent",
    "remember": "save_memory",
}
WINDOW = 1_048_576 // 2  # it compresses at half of the model's
OURS = "⚠️ COGNITIVE STATE"
NOT_TYPED = (OURS, "<session_context>", "<state_snapshot>", "System: ", "I ran the following shell")
ADDED = (
    "\n\n<hook_context>",
    "\n--- Content from referenced files ---",
    "\n\n--- Newly Discovered",
)
NEVER_RAN = ("Tool execution blocked", "Tool execution denied", "[Operation Cancelled]", "params")
# The host's own lines, which follow a command's output.
ENDING = ("Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ")


def without_additions(text: str) -> str:
    if text.startswith("<hook_context>"):
        text = text.partition("</hook_context>")[2]
    for added in ADDED:
        text = text.partition(added)[0]
    return text.strip()


def spoken(text: str) -> list[Event]:
    """Nothing, if it is ours or the host's."""
    text = both_ends(without_additions(text))
    if not text or text.startswith(NOT_TYPED):
        return []
    is_a_command = text.startswith("/") and re.match(r"/[\w:-]+(?:\s|$)", text)
    return [typed_command(text) if is_a_command else prompt_or_phrase(text)]


def call_of(name: str, given: Json, output: str, error: str, root: str) -> Call:
    known_as = name.replace("_", "__", 1) if name.startswith("mcp_") else name
    use = tools.use_of(known_as, given, TOOLS, root)
    use.output = without_additions(error or output)
    if use.output.startswith("<untrusted_context>"):
        use.output = use.output.partition(">")[2].removesuffix("</untrusted_context>").strip()
    if error:
        use.status = "refused" if name == SHELL or error.startswith(NEVER_RAN) else "failed"
        use.output = (
            ""
            if OURS in error and use.status == "refused"
            else use.output.partition(f"\n\n{OURS}")[0]
        )
    elif name == SHELL:
        _note_how_it_ended(use, given)
    return describe(use, root)


def _note_how_it_ended(use: ToolUse, given: Json) -> None:
    """One that was cancelled, timed out or was left running has no lines at its end."""
    lines = use.output.split("\n")
    said: dict[str, str] = {}
    while lines and lines[-1].startswith(ENDING):
        name, _, value = lines.pop().partition(": ")
        said.setdefault(name, value)
    code = said.get("Exit Code", "0")
    is_over = "Output: " in use.output[:8] or "Exit Code" in said
    use.has_exit_code = is_over and code.isdecimal() and said.get("Signal", "(none)") == "(none)"
    use.output = "\n".join(lines).removeprefix("Output: ").removeprefix("(empty)")
    if given.get("is_background"):
        use.status, use.has_exit_code = "pending", False
    elif use.has_exit_code and int(code[:9]):
        use.status = "failed"


def skill_in(name: str, given: Json, output: str) -> list[Event]:
    if name != "activate_skill" or not (body := tagged(output, "instructions")):
        return []
    listed = tagged(output, "available_resources").split("\n")
    folder = next(filter(os.path.isabs, listed), "").replace("\0", "")
    skill = tools.load(string(given.get("name")), os.path.join(folder, "SKILL.md"), body)
    return [skill] if skill else []
