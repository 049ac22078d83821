"""A hook's payload as events, and an outcome as the reply that the host honours."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.fields import number, string
from selfsense.hosts import json_hooks
from selfsense.hosts.claude_code import environment, loaded, records
from selfsense.hosts.claude_code.hook_events import HookEvents
from selfsense.hosts.hook import LONGEST_ID, Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json
    from selfsense.ledger.finding import Outcome
    from selfsense.model.route import Route
# These are work for the model, or for a warden agent.
FOR_THE_MODEL = ("selfsense rules compile ", "reservoir tune ", "reservoir warden ", "wip warden ")


def read(name: str, payload: Json) -> Hook:
    if name == "statusline":  # it must show something, even before a session has an id
        hook = Hook(job="status", session=string(payload.get("session_id"))[:LONGEST_ID])
        hook.events = lambda _: [records.status_usage(payload)]
    else:
        hook = json_hooks.hook_in(payload, "/selfsense setup")
    hook.project, hook.attended = environment.project(payload), environment.attended()
    if name == "reservoir":
        hook.job = "reservoir"
    elif name == "command":
        _note_command(hook, payload)
    elif name == "loaded":
        hook.job = "nothing"
        loaded.note(hook.session, payload)
    elif name != "statusline":
        _watch(hook, payload)
    return hook


def _note_command(hook: Hook, payload: Json) -> None:
    folders = [environment.config_folder(), os.path.join(hook.project, ".claude")]
    name = json_hooks.our_command(string(payload.get("command_name")), folders)
    arguments = string(payload.get("command_args"))
    is_for_the_model = " ".join([name, *arguments.lower().split(), ""]).startswith(FOR_THE_MODEL)
    hook.job = "command" if name and not is_for_the_model else "nothing"
    hook.slash_command = (name, arguments, string(payload.get("prompt_id")))


def _watch(hook: Hook, payload: Json) -> None:
    event = payload.get("hook_event_name")
    hook.events = lambda cursor: HookEvents(payload, hook, cursor).events()
    hook.keeps_folder = True
    hook.lends_its_model = lambda: event == "Stop" and environment.signal_the_module()
    hook.route = lambda: _route(hook.project)
    hook.loaded = lambda: loaded.files_of(hook.session)
    hook.sees_tools = event == "PostToolBatch" or _is_claude_codes(hook.transcript)
    hook.memory_folder = os.path.join(os.path.dirname(hook.transcript), "memory")
    if event == "SessionStart" and payload.get("source") == "fork":
        hook.forked_at = number(payload.get("context_tokens"))


def _is_claude_codes(path: str) -> bool:
    """Other hosts load these hooks too, but never fire the one that reports tool calls.

    Claude Code always names a transcript, though it may not have written it yet.
    """
    if not os.path.isfile(path):
        return bool(path)
    opening = files.read(path, 16 * 1024).replace(b" ", b"")
    signs = (b'"sessionId"', b'"type":"user"', b'"type":"assistant"')
    return not opening or any(map(opening.__contains__, signs))


def _route(project: str) -> Route:
    from selfsense.hosts.claude_code import provider

    return provider.route_of_this_session(project)


def reply(payload: Json, outcome: Outcome) -> Json:
    # Context at a Stop continues the turn without looking like a failed hook, but older
    # versions ignore it. They are those that do not report the window.
    blocks = outcome.continues and "context_window" not in payload
    answer = json_hooks.reply_to(
        payload, outcome.replace(continues=blocks), bool(environment.attended())
    )
    if outcome.answer:
        answer["reason"] = outcome.answer if payload.get("by_module") else answer["reason"]
        event = payload.get("hook_event_name")
        answer["hookSpecificOutput"] = {"hookEventName": event, "suppressOriginalPrompt": True}
    return answer
