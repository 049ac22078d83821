"""OpenClaw's tools and their results. A command that fails is no error there."""

from __future__ import annotations

import os

from selfsense.base.record import both_ends, content_text, mapping, mappings, number, string
from selfsense.hosts import tools
from selfsense.hosts.openclaw.instructions import skill_places
from selfsense.hosts.tools import use_of
from selfsense.ledger.events import Event
from selfsense.parse.call import Call
from selfsense.parse.tool_use import describe

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json
    from selfsense.parse.call import Kind, Status

TOOLS: dict[Kind, str] = {
    "shell": "exec",
    "read": "read",
    "search": "ls web_search web_fetch memory_search memory_get",
    "edit": "write edit apply_patch",
    "plan": "progress_card update_plan",
    "wait": "process wait",
    "delegate": "sessions_spawn spawn_agent",
}
ENDED = ("completed", "failed")
NOTHING = ("(no output)", "(no new output)")
EXIT_NOTICES = ("(Command exited with code", "\n\nProcess exited with")


def is_wrapper(name: str, given: Json) -> bool:
    """A Code Mode cell or a `tool_call`: the real calls are inside it."""
    return name == "tool_call" or (name == "exec" and "code" in given)


def call(name: str, given: Json, result: object, flagged: bool, root: str) -> Call:
    details = mapping(mapping(result).get("details"))
    use = use_of(name, given, TOOLS, root)
    use.output, use.status = _output(mapping(result)), _status(details, flagged)
    use.has_exit_code = isinstance(details.get("exitCode"), int)
    # A command may wait for an approval, or be turned down in words that we do not know. A relayed
    # result has no details, and is read by its output.
    has_started = details["status"] in ENDED if "status" in details else use.status == "ok"
    if name == "exec" and use.status == "pending":
        use.job = string(details.get("sessionId"))
    elif name == "exec" and not use.has_exit_code and not has_started:
        use.status = "refused"
    return describe(use, root)


def _first_block(result: Json) -> str:
    """Later blocks are notes, ours among them."""
    return content_text(mappings(result.get("content"))[:1])


def _output(result: Json) -> str:
    details = mapping(result.get("details"))
    text = string(details.get("error")) or string(details.get("aggregated")) or _first_block(result)
    text = both_ends(text, 24_000)
    for notice in EXIT_NOTICES:
        text = text.partition(notice)[0]
    text = text.strip()
    return "" if text.startswith(NOTHING) else text


def _status(details: Json, flagged: bool) -> Status:
    state = details.get("status")
    if state == "blocked":
        return "refused"
    if state == "running":
        return "pending"
    if flagged or state in ("failed", "error") or details.get("exitCode") not in (0, None):
        return "failed"
    return "ok"


def skills_loaded(name: str, given: Json, result: Json, root: str) -> list[Event]:
    path = string(given.get("path")).replace("\0", "")
    if name == "read" and path.endswith("SKILL.md"):
        return _skill_read(path, result)
    return _skills_in_cell(string(given.get("code")), root)


def _skill_read(path: str, result: Json) -> list[Event]:
    text = string(mapping(result.get("details")).get("content")) or _first_block(result)
    skill = tools.load(os.path.basename(os.path.dirname(path)), path, text)
    if skill and text.startswith("---"):
        skill.first_line = 1
    return [skill] if skill else []


def _skills_in_cell(code: str, root: str) -> list[Event]:
    """A cell's `skills.read("name")` fires no hook of its own."""
    found: list[Event] = []
    for argument in code.split("skills.read(")[1:][:3]:
        name = first_quoted(argument[:80])
        for folder in skill_places(root):
            path = os.path.join(folder, os.path.basename(name), "SKILL.md")
            if skill := tools.load(name, path):
                found.append(skill)
                break
    return found


def first_quoted(code: str) -> str:
    """The string that some code begins with, whichever its quotation marks."""
    return code[1:].partition(code[0])[0] if code else ""


def tokens_in_context(usage: object) -> int:
    return sum(number(mapping(usage).get(part)) for part in ("input", "cacheRead", "cacheWrite"))
