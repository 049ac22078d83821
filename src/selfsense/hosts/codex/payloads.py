"""A hook's payload as events, and an outcome as the reply that Codex honours."""

from __future__ import annotations

import os

from selfsense.base.fields import string
from selfsense.base.system import plugin_root
from selfsense.hosts import json_hooks
from selfsense.hosts.codex import hook_events, places, tail
from selfsense.hosts.hook import LONGEST_ID, Hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json
    from selfsense.ledger.finding import Outcome
    from selfsense.model.route import Route

PLUGIN_SKILL = "$selfsense:selfsense"
ATTENDED = {"codex-tui": True, "codex_exec": False}  # by the program that began the session


def read(name: str, payload: Json) -> Hook:
    hook = json_hooks.hook_in(payload, f"{PLUGIN_SKILL} setup")
    hook.folder = hook.folder or os.getcwd()
    # For a patch that is sent through the shell, `cwd` follows the line's `cd`.
    hook.project = json_hooks.path_in(payload, "workspace_cwd") or hook.folder
    hook.transcript = json_hooks.path_in(payload, "agent_transcript_path") or hook.transcript
    hook.attended = ATTENDED.get(tail.opening_field(hook.transcript, "originator"))
    hook.can_ask = False
    hook.events = lambda cursor: hook_events.events(payload, hook, cursor)
    hook.route = lambda: _route(hook, string(payload.get("model")))
    # The person trusts each hook by itself. A rollout shows the calls even if their hook is off.
    hook.sees_tools = os.path.isfile(hook.transcript)
    if payload.get("hook_event_name") == "SessionStart":
        hook.forked_from = tail.opening_field(hook.transcript, "forked_from_id")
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
        places.home(),
    ]
    name = json_hooks.our_command(first[1:], folders)
    if name and payload["prompt"].lower().split()[1:3] != ["rules", "compile"]:
        hook.job = "command"
        hook.slash_command = (name, "".join(arguments), string(payload.get("turn_id")))


def _route(hook: Hook, model: str) -> Route:
    from selfsense.hosts.codex import provider

    return provider.route_of_this_session(hook.project, hook.transcript, model[:LONGEST_ID])


def reply(payload: Json, outcome: Outcome) -> Json:
    """It never asks: Codex counts that as a failed hook, and runs the command."""
    named = outcome.replace(
        answer=_with_our_skill(outcome.answer), to_person=_with_our_skill(outcome.to_person)
    )
    return json_hooks.reply_to(payload, named, may_ask=False)


def _with_our_skill(text: str) -> str:
    """Codex has no slash commands of ours."""
    skill = PLUGIN_SKILL if plugin_root() else "$selfsense"
    return text.replace(" /selfsense ", f" {skill} ").replace("`/selfsense ", f"`{skill} ")
