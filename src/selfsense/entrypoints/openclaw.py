"""Whatever OpenClaw's bridge forwards."""

from __future__ import annotations

import os

from selfsense.entrypoints import live, reservoir_check
from selfsense.hosts.fields import mapping, string
from selfsense.hosts.openclaw import payloads
from selfsense.store.sessions import Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(payload: dict[str, Any], data: bytes) -> dict[str, Any]:
    hook, name = payloads.hook(payload), payload.get("hook")
    if name == "reply_payload_sending":
        attended = payloads.by_person(mapping(payload.get("ctx")))
        session = f"{hook.session} {string(payload.get('conversation'))}"
        return {"person": reservoir_check.advisory(session, hook.project)} if attended else {}
    is_new = not os.path.exists(Snapshot(hook.session, hook.agent).path)
    outcome, settings = live.observe(hook, data, name != "session_end")
    if name == "session_end" and mapping(payload.get("event")).get("reason") in ("new", "reset", "idle", "daily"):
        _start_over(hook.session)
    if is_new and settings and not hook.agent:
        from selfsense.store import catalog
        from selfsense.wip import warden

        catalog.expire(settings.states.keep_days)
        outcome.to_person = f"{outcome.to_person}\n{warden.notice(settings.wip)}".strip()
    return payloads.reply(payload, outcome)


def _start_over(key: str) -> None:
    """`/new` keeps the session's key, so the conversation that has ended is filed under another name."""
    with Snapshot(key) as held:
        session = held.load()
        session.id = f"ended-{int(session.updated)}-{key}"
        Snapshot(session.id).save(session)
        os.unlink(held.path)
