"""A hook's payload as events, and an outcome as the reply that Codex honours."""

from __future__ import annotations

import os

from selfsense.base.fields import string
from selfsense.base.system import plugin_root
from selfsense.hosts.codex import tail
from selfsense.hosts.hook import AN_ANSWER, LONGEST_ID, Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.ledger.finding import Outcome
    from selfsense.model.route import Route

    Json = dict[str, Any]

PLUGIN_SKILL = "$selfsense:selfsense"
ATTENDED = {"codex-tui": True, "codex_exec": False}  # by the program that began the session


def read(name: str, payload: Json) -> Hook:
    folder = _path(payload.get("cwd")) or os.getcwd()
    hook = Hook(
        session=string(payload.get("session_id"))[:LONGEST_ID],
        agent=string(payload.get("agent_id"))[:LONGEST_ID],
        # For a patch that is sent through the shell, `cwd` follows the line's `cd`.
        project=_path(payload.get("workspace_cwd")) or folder,
        folder=folder,
        transcript=_path(payload.get("agent_transcript_path") or payload.get("transcript_path")),
        has_gate=True,
        can_ask=False,
    )
    if not hook.session:
        raise ValueError("the payload has no session_id")
    hook.attended = ATTENDED.get(tail.opening_field(hook.transcript, "originator"))
    if name == "codex-reservoir":
        hook.job = "reservoir"
    elif command := _our_command(payload, hook):
        hook.job = "command"
        hook.slash_command = (*command, string(payload.get("turn_id")))
    else:
        _watch(hook, payload)
    return hook


def _path(value: object) -> str:
    return string(value).replace("\0", "")


def _our_command(payload: Json, hook: Hook) -> tuple[str, str] | None:
    """Only the terminal is known to show a hook's answer. Elsewhere the model runs the skill."""
    prompt = string(payload.get("prompt")).strip()
    if not prompt.startswith("$") or not hook.attended:
        return None
    from selfsense.hosts.codex import commands

    return commands.to_answer(prompt, hook.project)


def _watch(hook: Hook, payload: Json) -> None:
    from selfsense.hosts.codex import hook_events

    event = payload.get("hook_event_name")
    hook.events = lambda cursor: hook_events.events(payload, hook, cursor)
    hook.is_before_call = event == "PreToolUse"
    hook.route = lambda: _route(hook, string(payload.get("model")))
    hook.person_hears = event != "SessionEnd"
    # The person trusts each hook by itself. A rollout shows the calls even if their hook is off.
    hook.sees_tools = os.path.isfile(hook.transcript)
    if event == "SessionStart":
        hook.opens_session = payload.get("source") in ("startup", "clear")
        hook.forked_from = tail.opening_field(hook.transcript, "forked_from_id")
    if plugin_root():
        hook.setup_command = f"{PLUGIN_SKILL} setup"


def _route(hook: Hook, model: str) -> Route:
    from selfsense.hosts.codex import provider

    return provider.route_of_this_session(hook.project, hook.transcript, model[:LONGEST_ID])


def reply(payload: Json, outcome: Outcome) -> Json:
    """Codex drops the whole reply for one key that the event does not take."""
    if outcome.answer:
        return {"decision": "block", "reason": _with_our_skill(f"{AN_ANSWER}\n{outcome.answer}")}
    answer: Json = {}
    if outcome.to_person:
        answer["systemMessage"] = _with_our_skill(outcome.to_person)
    if outcome.continues:
        return answer | {"decision": "block", "reason": outcome.to_model}
    if not outcome.to_model:
        return answer
    specific = {"hookEventName": payload.get("hook_event_name")}
    if outcome.denies:
        specific["permissionDecision"] = "deny"
        specific["permissionDecisionReason"] = outcome.to_model
    else:  # never `ask`: Codex counts that as a failed hook, and runs the command
        specific["additionalContext"] = outcome.to_model
    return answer | {"hookSpecificOutput": specific}


def _with_our_skill(text: str) -> str:
    """Codex has no slash commands of ours."""
    skill = PLUGIN_SKILL if plugin_root() else "$selfsense"
    return text.replace(" /selfsense ", f" {skill} ").replace("`/selfsense ", f"`{skill} ")
