"""One hook for all hosts. Each of its jobs is imported only when it is the one to be done."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.system import IS_A_CHILD
from selfsense.hosts import others
from selfsense.hosts.table import host_of_hook

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.session import Session
    from selfsense.hosts.hook import Hook
    from selfsense.ledger.events import Event
    from selfsense.ledger.finding import Outcome


def answer(name: str, data: bytes) -> bytes:
    payload = None if others.by_environment() else files.from_json(data)
    if other := others.by_environment() or others.by_payload(payload):
        others.note(other)
        return b""
    if not isinstance(payload, dict):
        raise ValueError("the payload is not a JSON object")
    if IS_A_CHILD in os.environ:
        return b""  # a model that we have asked is not watched
    if name == "review":
        from selfsense.entrypoints import second_reader

        return files.to_json(second_reader.serve(payload))
    host = host_of_hook(name)
    hook = host.payloads().read(name, payload)
    hook.host, hook.instructions, hook.take_notes = host.name, host.instructions, _take_notes
    if hook.job == "status":
        from selfsense.entrypoints import statusline

        return statusline.line(hook, data).encode("utf-8", "replace")
    if hook.job == "reservoir":
        from selfsense.entrypoints import reservoir_check

        outcome = reservoir_check.advise(hook)
    elif hook.job == "command":
        from selfsense.entrypoints import slash_command

        outcome = slash_command.answer(hook)
    elif hook.job == "nothing":
        return b""
    else:
        from selfsense.entrypoints import live

        outcome = live.observe(hook, data)
        if outcome.is_first_ever:
            _welcome(hook, outcome)
    reply = host.payloads().reply(payload, outcome)
    return files.to_json(reply) if reply else b""


def _take_notes(events: list[Event], outcome: Outcome, hook: Hook, session: Session) -> None:
    from selfsense.entrypoints import turn_notes

    turn_notes.take(events, outcome, hook, session)


def _welcome(hook: Hook, outcome: Outcome) -> None:
    from selfsense.engine import log

    with log.Contained("welcome"):
        from selfsense.views import welcome

        outcome.tell_person(welcome.after_installing(hook))
