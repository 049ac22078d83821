"""One hook's steps: load the session, advance it, save it, and only then speak."""

from __future__ import annotations

import os
import sys
import time
import zlib

from selfsense.base import env_files, files
from selfsense.base.repository import repository_root
from selfsense.base.system import plugin_root
from selfsense.config.settings import load
from selfsense.engine import log, rule_files, snapshots, surroundings
from selfsense.engine.log import describe_fault
from selfsense.engine.messages import not_applied
from selfsense.engine.policy import advance, from_the_ledger
from selfsense.engine.session import Session
from selfsense.engine.snapshots import NewerFormat, Snapshot, read
from selfsense.ledger.events import (
    Answer,
    Calls,
    End,
    Event,
    Intent,
    Prompt,
    Reply,
    Start,
    Wake,
    for_parent,
    has_one,
    unread_call,
)
from selfsense.ledger.finding import Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.firing import Hook


LONGEST_PROJECT = 1000
ABOUT_WORDS = ("false-claim", "weakened-check")  # they hold though the turn may not be over
LOCK_HELD = "a session's lock was held for over a second; the event was kept for the next hook"
CANNOT_SAVE = (
    "selfsense cannot save its state, so it only guards calls, by the rules in your files. "
    "See `selfsense doctor`."
)
BEGUN_AFRESH = (
    "selfsense: its record of this session was damaged, and has been begun afresh. The rules in "
    "your files hold. Say again any rule that you typed."
)


def observe(hook: Hook, payload: bytes) -> Outcome:
    env_files.begin([hook.project, hook.folder])
    settings, problems = load(hook.project)
    if hook.is_trial:
        found = _without_saving(hook, settings).findings
        return Outcome(
            continues=any(each.continues and each.check in ABOUT_WORDS for each in found)
        )
    opens_session = _opens_session(hook)
    try:
        outcome = _advance_under_lock(hook, settings, f"{zlib.crc32(payload):x}")
    except OSError as error:
        _log_faults([("state", error)])
        if settings.senses.unattended == "refuse-once":
            settings.senses.unattended = "warn"  # a refusal that is forgotten would be for ever
        outcome = _without_saving(hook, settings)
        outcome.tell_person(CANNOT_SAVE if hook.opens_session else "")
    _tell_of(problems, hook, outcome)
    _name_our_command(hook, outcome)
    if opens_session and not outcome.is_duplicate:
        from selfsense.engine import session_start

        with log.Contained("welcome"):
            session_start.welcome(hook, settings, outcome)
    return outcome


def _tell_of(problems: list[str], hook: Hook, outcome: Outcome) -> None:
    if problems:
        outcome.tell_person(not_applied(problems, hook))


def _name_our_command(hook: Hook, outcome: Outcome) -> None:
    """A plugin puts no `selfsense` on the PATH, so there it is typed into the session."""
    if hook.setup_command and hook.attended:
        typed = hook.setup_command.removesuffix(" setup")
        for command in ("restore", "review", "rules", "receipt", "doctor"):
            for before in " `":
                plain = f"{before}selfsense {command}"
                outcome.to_person = outcome.to_person.replace(plain, f"{before}{typed} {command}")


def _opens_session(hook: Hook) -> bool:
    if hook.opens_session is None:
        return not hook.agent and not Snapshot(hook.session).exists()
    return hook.opens_session


def _advance_under_lock(hook: Hook, settings: Settings, fingerprint: str) -> Outcome:
    with Snapshot(hook.session, hook.agent) as held:
        if not held.locked:
            past = [each for each in hook.events({}) if not _is_about_to_run(each)]
            snapshots.spool(held.stem, _stamped(past), fingerprint, _origin())
            log.fault("lock", LOCK_HELD)
            return _without_saving(hook, settings)
        spooled = held.spooled()
        session, outcome, events = _advance_stored(held, spooled, hook, settings, fingerprint)
        if any(map(_starts_over, events)):
            _file_away(held, session)
        else:
            held.save(session)
        for path in spooled:
            files.remove(path)
    _log(session, outcome)
    if session.episodes and has_one(events, Reply) and env_files.have_values():
        with log.Contained("findings"):
            log.mask_findings_again(session)
    if settings.reservoir.enabled:
        _tell_reservoir(hook, events, settings)
    if hook.agent and (news := for_parent(events)):
        _advance_under_lock(hook.replace(agent="", events=lambda _: news), settings, fingerprint)
    return outcome


def _advance_stored(
    held: Snapshot, spooled: list[str], hook: Hook, settings: Settings, fingerprint: str
) -> tuple[Session, Outcome, list[Event]]:
    try:
        session, late = _catch_up(held, spooled, settings)
        outcome, events = _advance(session, hook, settings, late, fingerprint)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        # If a new session can take this event, the stored one is at fault, and would be each time.
        session = held.afresh()
        outcome, events = _advance(session, hook, settings, [], fingerprint)
        outcome.faults.append(("state", error))
        if held.exists():
            held.set_aside()
    if held.was_damaged and not hook.agent:
        outcome.tell_person(BEGUN_AFRESH)
    return session, outcome, events


def _without_saving(hook: Hook, settings: Settings) -> Outcome:
    """A call that is about to run is judged all the same. All else can wait, or be left unsaid."""
    if not (hook.is_before_call or hook.is_trial):
        return Outcome()
    stored = Snapshot(hook.session, hook.agent)
    try:
        session = read(stored.path)
    except (OSError, ValueError, NewerFormat):
        session = stored.afresh()
    if hook.is_trial:
        return advance(session, hook.events({}), settings)
    intents = list(filter(_is_about_to_run, hook.events({})))
    events, _ = surroundings.complete(intents, hook, session, settings)
    return advance(session, _stamped(events), settings)


def _is_about_to_run(event: Event) -> bool:
    return isinstance(event, Intent) and not event.done


def _catch_up(
    held: Snapshot, spooled: list[str], settings: Settings
) -> tuple[Session, list[Event]]:
    """The conversation that is going on, and those of its events that had to wait for the lock."""
    session = held.load()
    # A draft is left by a hook that could not save, so what that hook saw is missing.
    late = [unread_call()] if os.path.exists(held.draft) else []
    for event in _late_events(session, spooled):
        late.append(event)
        if _starts_over(event):
            _log(session, advance(session, late, settings))
            _file_away(held, session)
            session = Session(id=held.id, agent=held.agent)
            late = []
    return session, late


def _tell_reservoir(hook: Hook, events: list[Event], settings: Settings) -> None:
    with log.Contained("reservoir"):
        _note_turn(hook, events, settings.reservoir.window_hours)


def _log(session: Session, outcome: Outcome) -> None:
    if outcome.findings:
        with log.Contained("findings"):
            log.findings(session, outcome.findings)
    _log_faults(outcome.faults)


def _log_faults(found: list[tuple[str, Exception]]) -> None:
    for part, error in found:
        log.fault(part, describe_fault(error))


def _advance(
    session: Session, hook: Hook, settings: Settings, late: list[Event], fingerprint: str
) -> tuple[Outcome, list[Event]]:
    if not hook.agent:
        _note_attendance(session, hook)
    session.host = hook.host
    session.transcript = hook.transcript[:LONGEST_PROJECT]
    session.project = session.project or hook.project[:LONGEST_PROJECT]
    session.updated = time.time()
    session.started = session.started or session.updated * (not session.facts.turn.number)
    session.process = hook.process
    session.facts.ledger.sees_tools = hook.sees_tools or session.facts.activity.calls > 0
    surroundings.recall_secrets(hook, session)
    is_duplicate = session.is_duplicate(fingerprint, _origin())
    events = [] if is_duplicate else hook.events(session.cursor)
    events, problems = surroundings.complete(events, hook, session, settings)
    handed = Outcome()
    with log.Contained("handoff"):
        handed = _hand_over(events, hook, session, settings)
    # The last event decides what may be said. A bare one lets nothing through to the model.
    outcome = advance(session, late + (_stamped(events) or [Event()]), settings, _after_compaction)
    if handed.restores:
        outcome.to_model, outcome.restores = handed.to_model, True
    outcome.tell_person(handed.to_person)
    outcome.tell_person(rule_files.newly_enforced(session, settings))
    outcome.is_duplicate = is_duplicate
    outcome.command = "".join(event.command for event in events if isinstance(event, Wake))
    _tell_of(problems + rule_files.lapses(session), hook, outcome)
    outcome.tell_person(surroundings.about_the_settings(hook, events))
    with log.Contained("gate"):
        rule_files.keep_gate(hook, session)
    with log.Contained("project memory"):
        surroundings.remember(session, events, settings)
    with log.Contained("second reader"):
        _with_the_second_reader(late + events, outcome, hook, session, settings)
    return outcome, events


def _hand_over(events: list[Event], hook: Hook, session: Session, settings: Settings) -> Outcome:
    if hook.agent or hook.run_by_machine or not has_one(events, Start, Prompt, End):
        return Outcome()
    if has_one(events, Prompt) and "marked" not in session.cursor:
        from selfsense.engine import catalog

        session.cursor["marked"] = files.claim(catalog.marker_of(session, catalog.WORKED))
    if session.facts.turn.number:
        return Outcome()
    from selfsense.engine import succession

    is_automatic = settings.states.enabled and settings.states.mode != "log"
    return succession.follow(events, hook, session, is_automatic)


def _after_compaction(session: Session) -> str:
    from selfsense.engine.succession import handoff_of
    from selfsense.states.handoff import AFTER_A_COMPACTION

    with log.Contained("handoff"):
        return handoff_of(session, AFTER_A_COMPACTION)
    return from_the_ledger(session)


def _with_the_second_reader(
    events: list[Event], outcome: Outcome, hook: Hook, session: Session, settings: Settings
) -> None:
    if settings.review.enabled and hook.take_notes:
        hook.take_notes(events, outcome, hook, session, settings)
    has_news = session.opinions or not all(session.reader_troubles.values())
    is_heard = (
        hook.person_hears and not hook.is_before_call and not session.facts.turns.housekeeping
    )
    if has_news and events and is_heard and settings.states.mode != "log":
        from selfsense.engine import opinions

        outcome.tell_person(opinions.unsaid(session))


def _note_attendance(session: Session, hook: Hook) -> None:
    """A session is the person's once they attend, whatever turns a schedule then takes in it."""
    is_opening = not session.host or session.ended
    if is_opening or hook.attended:
        session.unattended = hook.run_by_machine or hook.attended is False


def _late_events(session: Session, spooled: list[str]) -> list[Event]:
    if not spooled:
        return []
    return snapshots.take_spooled(session, spooled)


def _origin() -> str:
    """Tells one installation from another."""
    return files.digest(f"{sys.argv[0]} {plugin_root()}")[:6]


def _stamped(events: list[Event]) -> list[Event]:
    for event in events:
        event.at = time.time()
    return events


def _starts_over(event: Event) -> bool:
    return isinstance(event, End) and event.starts_over


def _file_away(held: Snapshot, session: Session) -> None:
    """The next conversation will have the same id, so the one that has ended gets another."""
    from selfsense.engine import catalog

    ended = session.replace(id=f"ended-{int(session.updated)}-{session.id}")
    filed = Snapshot(ended.id, ended.agent)
    catalog.move(held.stem, filed.stem)
    filed.save(ended)
    files.remove(held.path)


# What the reservoir is told of a turn.


def _note_turn(hook: Hook, events: list[Event], window_hours: float) -> None:
    """Tell the reservoir when the person spoke and when the agent worked, and nothing else."""
    from selfsense.reservoir import turns

    has_ended = not hook.agent and has_one(events, Reply, End)
    if hook.attended is False and events and (root := repository_root(hook.project)):
        turns.run_goes_on(
            hook.session,
            root,
            window_hours,
            isinstance(events[-1], (Start, Prompt, Wake)),
            has_ended,
        )
    elif _person_spoke(hook, events):
        if root := repository_root(hook.project):
            turns.begin(hook.session, root, window_hours)
    elif any(map(_may_have_committed, events)):
        turns.resume(hook.session, window_hours)
    if has_ended:
        turns.finish(hook.session, window_hours)


def _person_spoke(hook: Hook, events: list[Event]) -> bool:
    if hook.attended is False or hook.agent:
        return False
    return has_one(events, Prompt, Answer)


def _may_have_committed(event: Event) -> bool:
    return isinstance(event, Calls) and any(call.kind == "shell" for call in event.calls)
