"""A hook's job, and an outcome as the reply that Claude Code honours."""

from __future__ import annotations

import os

from selfsense.base.record import string
from selfsense.engine.firing import (
    LONGEST_ID,
    Hook,
)
from selfsense.hosts import json_hooks
from selfsense.hosts.claude_code import environment
from selfsense.ledger.finding import Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json
# These are work for the model, or for a warden agent.
FOR_THE_MODEL = ("selfsense rules compile ", "reservoir tune ", "reservoir warden ", "wip warden ")


def read(name: str, payload: Json) -> Hook:
    if name == "statusline":  # it must show something, even before a session has an id
        from selfsense.hosts.claude_code.records import status_usage

        hook = Hook(job="status", session=string(payload.get("session_id"))[:LONGEST_ID])
        hook.events = lambda _: [status_usage(payload)]
    else:
        hook = json_hooks.hook_in(payload, "/selfsense setup")
    hook.project, hook.attended = environment.project(payload), environment.attended()
    if name == "reservoir":
        hook.job = "reservoir"
    elif name == "command":
        _note_command(hook, payload)
    elif name != "statusline":
        from selfsense.hosts.claude_code import watching

        if name == "loaded":
            hook.job = "nothing"
            watching.note_loaded(hook.session, payload)
        else:
            watching.watch(hook, payload)
    return hook


def _note_command(hook: Hook, payload: Json) -> None:
    folders = [environment.config_folder(), os.path.join(hook.project, ".claude")]
    name = json_hooks.our_command(string(payload.get("command_name")), folders)
    arguments = string(payload.get("command_args"))
    is_for_the_model = " ".join([name, *arguments.lower().split(), ""]).startswith(FOR_THE_MODEL)
    hook.job = "command" if name and not is_for_the_model else "nothing"
    hook.slash_command = (name, arguments, string(payload.get("prompt_id")))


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
        # Where a module is loaded, a command that is only blocked goes back into the input box.
        if environment.attended() and "CLAUDE_CODE_SESSION_ATTENDED" in os.environ:
            answer |= {"continue": False, "systemMessage": answer["reason"]}
    return answer
