"""A hook's payload as events, and an outcome as the reply that Codex honours.

The rollout comes first because only it has exit codes and working folders, and because a patch that
does not apply, or a command that nobody waits for, fires no hook.
"""

from __future__ import annotations

import os

from selfsense.base.record import mapping, string
from selfsense.base.system import plugin_root
from selfsense.engine.firing import CHARACTERS_PER_TOKEN, LONGEST_ID, Hook, Route
from selfsense.hosts import json_hooks
from selfsense.hosts.codex import calls, rollout, tools
from selfsense.hosts.codex.calls import CallReader, Notes
from selfsense.hosts.codex.rollout import (
    LONGEST_REACH,
    Rollout,
    codex_home,
    latest_requests,
    opening_field,
    record_at,
    records_from,
    route_of_this_session,
    start_of_turn,
)
from selfsense.hosts.codex.tools import Result, commands_in_script
from selfsense.hosts.json_hooks import plain_events
from selfsense.hosts.tools import command_in
from selfsense.ledger.events import End, Event, Intent, Usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json
    from selfsense.ledger.finding import Outcome
# The events of one hook: whatever the rollout has gained, and then what the payload adds.

# Our keys in the session's cursor.
PLACE = "rollout_place"
NOTES = "rollout_calls"


def _events(payload: Json, hook: Hook, cursor: Json) -> list[Event]:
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
        cursor[PLACE] = start_of_turn(hook.transcript)
        if name == "PostToolUse":
            return []
        if payload.get("source") == "resume":  # of a session that ran without us
            heard = calls.unseen_work()
    return calls.merged(heard + _own_events(payload, hook, reader))


def _request_at(path: str, place: int) -> Json:
    return mapping(record_at(path, place).get("payload")) if os.path.isfile(path) else {}


def _catch_up(thread: Rollout, path: str, cursor: Json) -> list[Event]:
    size = os.path.getsize(path)
    heard: list[Event] = []
    if not 0 <= size - cursor[PLACE] <= LONGEST_REACH:  # rewritten, or we are far behind
        cursor[PLACE] = start_of_turn(path)
        heard = calls.unseen_work()
    for start, end, record in records_from(path, cursor[PLACE]):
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
    for record in latest_requests(path):
        kind, request = rollout.opened(record)
        if kind not in rollout.REQUESTS:
            continue
        is_script = request.get("name") == calls.SCRIPT
        script = string(request.get("input"))
        for given in commands_in_script(script) if is_script else [calls.arguments(request)]:
            if command_in(given) == command:
                return string(given.get("workdir"))
        if is_script:
            break
    return ""


PLUGIN_SKILL = "$selfsense:selfsense"
ATTENDED = {"codex-tui": True, "codex_exec": False}  # by the program that began the session


def read(name: str, payload: Json) -> Hook:
    hook = json_hooks.hook_in(payload, f"{PLUGIN_SKILL} setup")
    hook.folder = hook.folder or os.getcwd()
    # For a patch that is sent through the shell, `cwd` follows the line's `cd`.
    hook.project = json_hooks.path_in(payload, "workspace_cwd") or hook.folder
    hook.transcript = json_hooks.path_in(payload, "agent_transcript_path") or hook.transcript
    hook.attended = ATTENDED.get(opening_field(hook.transcript, "originator"))
    hook.can_ask = False
    hook.events = lambda cursor: _events(payload, hook, cursor)
    hook.route = lambda: _route(hook, string(payload.get("model")))
    # The person trusts each hook by itself. A rollout shows the calls even if their hook is off.
    hook.sees_tools = os.path.isfile(hook.transcript)
    if payload.get("hook_event_name") == "SessionStart":
        hook.forked_from = opening_field(hook.transcript, "forked_from_id")
    if name == "codex-reservoir":
        hook.job = "reservoir"
    # Only the terminal is known to show a hook's answer. Elsewhere the model runs the skill.
    elif hook.attended and string(payload.get("prompt")).strip().startswith("$"):
        _note_command(hook, payload)
    return hook


def _note_command(hook: Hook, payload: Json) -> None:
    """One of ours that needs no model is answered by its hook, which runs outside the sandbox."""
    first, *arguments = payload["prompt"].strip().split(None, 1)
    folders = [
        os.path.join(hook.project, ".agents"),
        os.path.expanduser("~/.agents"),
        codex_home(),
    ]
    name = json_hooks.our_command(first[1:], folders)
    if name and payload["prompt"].lower().split()[1:3] != ["rules", "compile"]:
        hook.job = "command"
        hook.slash_command = (name, "".join(arguments), string(payload.get("turn_id")))


def _route(hook: Hook, model: str) -> Route:
    return route_of_this_session(hook.project, hook.transcript, model[:LONGEST_ID])


def reply(payload: Json, outcome: Outcome) -> Json:
    """It never asks: Codex counts that as a failed hook, and runs the command."""
    texts = ("answer", "to_person", "to_model")
    named = outcome.replace(**{name: _with_our_skill(getattr(outcome, name)) for name in texts})
    return json_hooks.reply_to(payload, named, may_ask=False)


def _with_our_skill(text: str) -> str:
    """Codex has no slash commands of ours."""
    skill = PLUGIN_SKILL if plugin_root() else "$selfsense"
    return text.replace(" /selfsense ", f" {skill} ").replace("`/selfsense ", f"`{skill} ")
