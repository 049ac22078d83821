"""What the bridge forwards, as events. It speaks the JSON of the hosts that have hooks."""

from __future__ import annotations

import os

from selfsense.base.record import mapping, mappings, number, string
from selfsense.engine.firing import LONGEST_NARRATION, MOST_CALLS, Hook, Route
from selfsense.hosts import json_hooks
from selfsense.hosts.opencode import parts
from selfsense.hosts.opencode.instructions import database_path, digest_of_variables
from selfsense.ledger.events import Event, Intent, Interrupt, Narration, Usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json
    from selfsense.ledger.finding import Outcome


def read(name: str, payload: Json) -> Hook:
    hook = json_hooks.hook_in(payload, "")
    hook.project = hook.folder or os.getcwd()
    hook.transcript = os.path.join(database_path(), os.path.basename(hook.session))
    hook.attended, hook.can_ask = bool(payload.get("attended")), False
    hook.process = number(payload.get("process"))
    hook.is_trial = bool(payload.get("is_trial"))
    hook.job = "reservoir" if name == "opencode-reservoir" else "watch"
    hook.events = lambda cursor: _events(payload, hook.project, cursor)
    hook.route = lambda: _route(payload, hook.project)
    hook.heard = lambda: _heard(hook.transcript)
    # The person may choose another model, and so another provider, at any prompt.
    hook.changes_route = True
    return hook


def reply(payload: Json, outcome: Outcome) -> Json:
    return json_hooks.reply_to(payload, outcome, may_ask=False)


def _events(payload: Json, root: str, cursor: Json) -> list[Event]:
    event = payload.get("hook_event_name")
    if event == "PreToolUse":
        state = {"input": payload.get("tool_input"), "metadata": {"exit": 0}}
        return [Intent(call=parts.call_of(string(payload.get("tool_name")), state, root))]
    if event == "UserPromptSubmit":
        command = string(payload.get("command"))
        typed = mappings(payload.get("parts"))
        return [json_hooks.typed_command(command) if command else parts.spoken(typed)]
    tokens = parts.tokens_in_context(payload.get("tokens"))
    usage: list[Event] = (
        [Usage(tokens=tokens, window=number(payload.get("window")))] if tokens else []
    )
    if event != "PostToolUse":
        return usage + ([Interrupt()] if event == "Interrupt" else json_hooks.plain_events(payload))
    step = string(payload.get("step"))[:80]
    joins, cursor["step"] = bool(step) and step == cursor.get("step"), step
    said = Narration(text=string(payload.get("narration"))[:LONGEST_NARRATION])
    made = parts.of_calls(mappings(payload.get("parts"))[:MOST_CALLS], root, joins)
    return [*usage, *[said] * bool(said.text), *made]


def _route(payload: Json, project: str) -> Route:
    model = mapping(payload.get("model"))
    return Route(
        project=project,
        program=string(payload.get("program")),
        provider=string(model.get("providerID")),
        model=string(model.get("modelID")),
        environment=digest_of_variables(),
    )


def _heard(transcript: str) -> bytes:
    from selfsense.hosts.opencode import database

    return database.all_heard(transcript)
