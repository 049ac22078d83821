"""The parts of opencode's messages, as events. The bridge and its records give them alike."""

from __future__ import annotations

import os

from selfsense.base.record import all_text, both_ends, mapping, mappings, number, string
from selfsense.hosts import tools
from selfsense.hosts.json_hooks import prompt_or_phrase
from selfsense.ledger.events import Answer, Event, Wake, batch_events, unread_call
from selfsense.parse.call import Call
from selfsense.parse.tool_use import ToolUse, describe, note_unwatched_subagent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json
    from selfsense.parse.call import Kind

TOOLS: dict[Kind, str] = {
    "shell": "bash",
    "read": "read",
    "search": "grep glob list webfetch websearch codesearch lsp",
    "edit": "edit multiedit write apply_patch patch",
    "plan": "todowrite todoread question plan_enter plan_exit",
    "skill": "skill",
    "delegate": "task",
}
NOTES = ("\n\n<selfsense>", "\n\n<shell_metadata>", "\n\n<bash_metadata>")
OUR_REFUSAL = "⚠️ COGNITIVE STATE"
NEVER_RAN = ("The user has specified a rule", "The user rejected", "Tool execution aborted")


def tokens_in_context(tokens: object) -> int:
    """`input` leaves out what is cached."""
    counts = mapping(tokens)
    return sum(map(number, [counts.get("input"), *mapping(counts.get("cache")).values()]))


def spoken(parts: list[Json]) -> Event:
    """What a plugin or the host has added to a message is not the person's."""
    typed = [each for each in parts if not (each.get("synthetic") or each.get("ignored"))]
    text = "\n".join(string(each.get("text")) for each in typed).strip()
    if len(text) > 1 and text[0] == text[-1] == '"':  # as `opencode run` gives it
        text = text[1:-1].replace('\\"', '"')
    return prompt_or_phrase(both_ends(text)) if text else Wake()


def of_calls(
    parts: list[Json], root: str, joins: bool = False, is_recorded: bool = False
) -> list[Event]:
    """In a record, what a subagent ran is in a session of its own."""
    before: list[Event] = []
    calls = []
    for part in parts:
        name, state = string(part.get("tool")), mapping(part.get("state"))
        if not name or state.get("status") not in ("completed", "error"):
            before += [unread_call()] * (state.get("status") != "pending")
            continue
        calls.append(call_of(name, state, root))
        before += _besides_the_call(name, state)
        if is_recorded and name == "task":
            note_unwatched_subagent(calls[-1], all_text([state.get("input"), state.get("output")]))
    return before + batch_events(calls, joins) if calls else before


def call_of(name: str, state: Json, root: str) -> Call:
    use = tools.use_of(name, mapping(state.get("input")), TOOLS, root)
    use.output = string(state.get("error") or state.get("output"))
    for note in NOTES:
        use.output = use.output.partition(note)[0]
    code = mapping(state.get("metadata")).get("exit")
    if state.get("status") == "error":
        _note_error(use)
    elif name == "bash":
        use.output = use.output.removeprefix("(no output)")
        use.has_exit_code = isinstance(code, int)
        use.status = "failed" if code else "ok"
    return describe(use, root)


def _note_error(use: ToolUse) -> None:
    """A command that fails is no error to opencode, so one with an error has never run."""
    is_ours = use.output.startswith(OUR_REFUSAL)
    is_refused = is_ours or use.tool == "bash" or use.output.startswith(NEVER_RAN)
    use.status = "refused" if is_refused else "failed"
    use.output = "" if is_ours else use.output.removeprefix("apply_patch verification failed: ")


def _besides_the_call(name: str, state: Json) -> list[Event]:
    given, metadata = mapping(state.get("input")), mapping(state.get("metadata"))
    if name == "skill" and state["status"] == "completed":
        path = os.path.join(string(metadata.get("dir")).replace("\0", ""), "SKILL.md")
        body = string(state.get("output")).partition("\n\n")[2].partition("\nBase directory")[0]
        return list(filter(None, [tools.load(string(given.get("name")), path, body)]))
    if name == "question" and isinstance(answers := metadata.get("answers"), list):
        asked = [string(each.get("question")) for each in mappings(given.get("questions"))]
        choices = list(zip(asked, map(all_text, answers)))
        return [Answer(text="\n".join(chosen for _, chosen in choices), choices=choices)]
    return []
