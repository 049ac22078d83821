"""One hook's steps through the engine: load the session, advance it, save it, and only then speak."""

from __future__ import annotations

import os
import sys
import time
import zlib

from selfsense import files
from selfsense.config.load import load, untold
from selfsense.engine.events import Event
from selfsense.engine.policy import Outcome, advance
from selfsense.hosts.hook import Hook
from selfsense.store import log
from selfsense.store.sessions import Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.session import Session

REMEMBERED_PAYLOADS = 64


def observe(hook: Hook, payload: bytes, heard_by_person: bool = True) -> tuple[Outcome, Settings | None]:
    settings, problems = load(hook.project)
    outcome = _locked_advance(hook, settings, f"{zlib.crc32(payload):x}") if settings else Outcome()
    if heard_by_person and not hook.agent and (note := untold(problems, hook.project)):
        outcome.to_person = f"{outcome.to_person}\n{note}".strip()
    return outcome, settings


def _locked_advance(hook: Hook, settings: Settings, fingerprint: str) -> Outcome:
    origin = files.digest(f"{sys.argv[0]} {os.environ.get('CLAUDE_PLUGIN_ROOT')}")[:6]
    with Snapshot(hook.session, hook.agent) as held:
        if not held.locked:
            from selfsense.store import spool

            spool.put(held.stem, _stamped(hook.events({})), fingerprint, origin)
            log.fault("lock", "a session's lock was held for over a second; the event was kept for the next hook")
            return Outcome()
        spooled = held.spooled()
        session = held.load()
        try:
            outcome, events = _advance(session, hook, settings, spooled, fingerprint, origin)
        except (LookupError, TypeError, AttributeError, ValueError):
            # If a fresh session can take this event, the fault lay in the stored one.
            session = held.fresh()
            outcome, events = _advance(session, hook, settings, [], fingerprint, origin)
            if os.path.exists(held.path):
                held.set_aside()
        held.save(session)
        for path in spooled:
            files.remove(path)
    if outcome.findings:
        log.findings(session, outcome.findings)
    if hook.agent and events:
        _tell_parent(hook, events, settings, fingerprint)
    return outcome


def _advance(
    session: Session, hook: Hook, settings: Settings, spooled: list[str], fingerprint: str, origin: str
) -> tuple[Outcome, list[Event]]:
    session.host, session.project, session.updated = hook.host, session.project or hook.project[:1000], time.time()
    late = take_spooled(session, spooled)
    if _is_echo(session, fingerprint, origin):
        outcome = advance(session, [*late, Event()] if late else [], settings)
        outcome.is_echo = True
        return outcome, []
    events = _stamped(hook.events(session.cursor))
    return advance(session, [*late, *(events or [Event()])], settings), events


def take_spooled(session: Session, paths: list[str]) -> list[Event]:
    if not paths:
        return []
    from selfsense.store import spool

    entries = map(spool.get, paths)
    return [
        event
        for events, fingerprint, origin in entries
        if not _is_echo(session, fingerprint, origin)
        for event in events
    ]


def _is_echo(session: Session, fingerprint: str, origin: str) -> bool:
    """With selfsense installed twice, both copies get each payload. The same copy getting it again is a new event."""
    handled = session.seen.pop(fingerprint, [])
    echo = bool(handled) and origin not in handled
    session.seen[fingerprint] = [*handled, origin] if echo else [origin]
    if len(session.seen) > REMEMBERED_PAYLOADS:
        del session.seen[next(iter(session.seen))]
    return echo


def _stamped(events: list[Event]) -> list[Event]:
    for event in events:
        event.at = time.time()
    return events


def _tell_parent(hook: Hook, events: list[Event], settings: Settings, fingerprint: str) -> None:
    from selfsense.hosts.calls import for_parent

    if news := for_parent(events):
        _locked_advance(Hook(hook.host, hook.session, "", hook.project, lambda _: news), settings, fingerprint)
