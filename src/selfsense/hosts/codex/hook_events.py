"""The events of one hook: whatever the rollout has gained, and then what the payload adds.

The rollout comes first because only it has exit codes and working folders, and because a patch that
does not apply, or a command that nobody waits for, fires no hook.
"""

from __future__ import annotations

import os

from selfsense.base.fields import mapping, string
from selfsense.hosts.codex import calls, rollout, scripts, tail, tools
from selfsense.hosts.codex.calls import CallReader, Notes
from selfsense.hosts.codex.results import Result
from selfsense.hosts.codex.rollout import Rollout
from selfsense.hosts.hook import CHARACTERS_PER_TOKEN, Hook
from selfsense.hosts.json_hooks import plain_events
from selfsense.hosts.tools import command_in
from selfsense.ledger.events import End, Event, Intent, Usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json

# Our keys in the session's cursor.
PLACE = "rollout_place"
NOTES = "rollout_calls"


def events(payload: Json, hook: Hook, cursor: Json) -> list[Event]:
    name = payload.get("hook_event_name")
    if name == "SessionEnd":
        return [End()]
    if name == "PreToolUse":
        return [_intent(payload, hook)]
    notes = Notes.load(cursor.get(NOTES, {}))
    cursor[NOTES] = notes.stored()
    reader = CallReader(notes, hook.project, lambda place: _request_at(hook.transcript, place))
    heard: list[Event] = []
    if not os.path.isfile(hook.transcript):
        heard = [_estimate(payload)]
        notes.commands = []  # nothing shows which calls were made together
    elif PLACE in cursor:
        heard = _catch_up(Rollout(reader), hook.transcript, cursor)
    else:
        # The first hook, or one that could not get the session's lock and so has no notes.
        # Either way the next hook reads the calls, and none is counted twice.
        cursor[PLACE] = tail.start_of_turn(hook.transcript)
        if name == "PostToolUse":
            return []
        if payload.get("source") == "resume":  # of a session that ran without us
            heard = calls.unseen_work()
    return calls.merged(heard + _own_events(payload, hook, reader))


def _request_at(path: str, place: int) -> Json:
    return mapping(tail.record_at(path, place).get("payload")) if os.path.isfile(path) else {}


def _catch_up(thread: Rollout, path: str, cursor: Json) -> list[Event]:
    size = os.path.getsize(path)
    heard: list[Event] = []
    if not 0 <= size - cursor[PLACE] <= tail.LONGEST_REACH:  # rewritten, or we are far behind
        cursor[PLACE] = tail.start_of_turn(path)
        heard = calls.unseen_work()
    for start, end, record in tail.records(path, cursor[PLACE]):
        cursor[PLACE] = end
        heard += thread.read(start, *rollout.opened(record))
    return thread.take_usage() + heard


def _estimate(payload: Json) -> Usage:
    texts = (payload.get(key) for key in ("prompt", "tool_response", "last_assistant_message"))
    return Usage(estimated=sum(len(string(text)) for text in texts) // CHARACTERS_PER_TOKEN)


def _own_events(payload: Json, hook: Hook, reader: CallReader) -> list[Event]:
    event = payload.get("hook_event_name")
    if event == "PostToolUse":
        # The item of a patch that was sent through the shell has that command's id.
        identity = payload.get("parent_tool_use_id") or payload.get("tool_use_id")
        name = string(payload.get("tool_name"))
        given = _arguments(payload, hook)
        return reader.hooked(identity, name, given, payload.get("tool_response"))
    if event == "UserPromptSubmit":
        return [rollout.spoken(string(payload.get("prompt")))]
    if event == "SubagentStop":  # with another event last, nothing is said to a model that has left
        return [*reader.end_turn(), Usage()]
    return (reader.end_turn() if event == "Stop" else []) + plain_events(payload)


def _arguments(payload: Json, hook: Hook) -> Json:
    given = mapping(payload.get("tool_input"))
    if payload.get("tool_name") == "apply_patch":
        return given | {"workdir": hook.folder}
    return given


def _intent(payload: Json, hook: Hook) -> Intent:
    name = string(payload.get("tool_name"))
    given = _arguments(payload, hook)
    if name == "Bash" and os.path.isfile(hook.transcript):
        given = given | {"workdir": _workdir(command_in(given), hook.transcript)}
    use = tools.named_use(name, given, hook.project)
    return Intent(call=tools.finished(use, Result(has_exit_code=True), hook.project))


def _workdir(command: str, path: str) -> str:
    """The payload leaves it out, and git must be asked about the right folder."""
    for record in tail.latest_requests(path):
        kind, request = rollout.opened(record)
        if kind not in rollout.REQUESTS:
            continue
        is_script = request.get("name") == calls.SCRIPT
        script = string(request.get("input"))
        for given in scripts.commands(script) if is_script else [calls.arguments(request)]:
            if command_in(given) == command:
                return string(given.get("workdir"))
        if is_script:
            break
    return ""
