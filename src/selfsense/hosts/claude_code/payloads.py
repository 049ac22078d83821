"""A hook's payload as events, and an outcome as the reply that the host honours."""

from __future__ import annotations

import os

from selfsense.base.fields import number, string
from selfsense.hosts.claude_code import environment, own_transcript
from selfsense.hosts.hook import AN_ANSWER, LONGEST_ID, Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.ledger.events import Event
    from selfsense.ledger.finding import Outcome
    from selfsense.model.route import Route


def read(name: str, payload: dict[str, Any]) -> Hook:
    hook = Hook(
        session=string(payload.get("session_id"))[:LONGEST_ID],
        agent=string(payload.get("agent_id"))[:LONGEST_ID],
        project=environment.project(payload),
        folder=string(payload.get("cwd")).replace("\0", ""),
        keeps_folder=True,
        has_gate=True,
        attended=environment.attended(),
    )
    if name == "reservoir":
        hook.job = "reservoir"
    elif name == "command":
        from selfsense.hosts.claude_code import slash_commands

        command = slash_commands.to_answer(payload, hook.project)
        hook.job = "command" if command else "nothing"
        hook.slash_command = command or hook.slash_command
    elif name == "loaded":
        from selfsense.hosts.claude_code import loaded

        hook.job = "nothing"
        loaded.note(hook.session, payload)
    elif name == "statusline":
        hook.job = "status"
        hook.events = lambda _: _status_events(payload)
    else:
        _watch(hook, payload)
    return hook


def _watch(hook: Hook, payload: dict[str, Any]) -> None:
    from selfsense.hosts.claude_code import loaded
    from selfsense.hosts.claude_code.hook_events import HookEvents

    if not hook.session:
        raise ValueError("the payload has no session_id")
    hook.events = lambda cursor: HookEvents(payload, hook, cursor).events()
    event = payload.get("hook_event_name")
    hook.is_before_call = event == "PreToolUse"
    hook.blind_spots = lambda: _blind_spots(hook.project)
    hook.lends_its_model = lambda: event == "Stop" and environment.signal_the_module()
    hook.route = lambda: _route(hook.project)
    hook.loaded = lambda: loaded.files_of(hook.session)
    hook.person_hears = event != "SessionEnd"
    hook.opens_session = event == "SessionStart" and payload.get("source") in ("startup", "clear")
    hook.transcript = string(payload.get("transcript_path")).replace("\0", "")
    hook.sees_tools = event == "PostToolBatch" or own_transcript.is_claude_codes(hook.transcript)
    hook.memory_folder = os.path.join(os.path.dirname(hook.transcript), "memory")
    if event == "SessionStart" and payload.get("source") == "fork":
        hook.forked_at = number(payload.get("context_tokens"))
    if environment.is_plugin():
        hook.setup_command = "/selfsense setup"


def _blind_spots(project: str) -> list[str]:
    from selfsense.hosts.claude_code import settings

    return [] if environment.is_plugin() else settings.blind_spots(project)


def _route(project: str) -> Route:
    from selfsense.hosts.claude_code import provider

    return provider.route_of_this_session(project)


def _status_events(payload: dict[str, Any]) -> list[Event]:
    from selfsense.hosts.claude_code import records

    return [records.status_usage(payload)]


def reply(payload: dict[str, Any], outcome: Outcome) -> dict[str, Any]:
    if outcome.answer:
        quietly = {"hookEventName": payload.get("hook_event_name"), "suppressOriginalPrompt": True}
        reason = outcome.answer if payload.get("by_module") else f"{AN_ANSWER}\n{outcome.answer}"
        return {"decision": "block", "reason": reason, "hookSpecificOutput": quietly}
    answer: dict[str, Any] = {}
    if outcome.to_person:
        answer["systemMessage"] = outcome.to_person
    # Context at a Stop continues the turn without looking like a failed hook, but older
    # versions ignore it. They are those that do not report the window.
    if outcome.continues and "context_window" not in payload:
        return answer | {"decision": "block", "reason": outcome.to_model}
    if not outcome.to_model:
        return answer
    specific = {
        "hookEventName": payload.get("hook_event_name"),
        "additionalContext": outcome.to_model,
    }
    if outcome.denies:
        specific["permissionDecision"] = "deny"
        specific["permissionDecisionReason"] = specific.pop("additionalContext")
    elif outcome.asks and environment.attended():
        specific["permissionDecision"] = "ask"
        specific["permissionDecisionReason"] = answer.pop("systemMessage", "")
    return answer | {"hookSpecificOutput": specific}
