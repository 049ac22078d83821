"""A hook's part in the second reader: taking notes, and handing a turn over to be read."""

from __future__ import annotations

import os
import sys
import time

from selfsense.base import files
from selfsense.base.system import RUN
from selfsense.engine import snapshots
from selfsense.ledger.events import Calls, End, Intent, Reply, calls_in
from selfsense.ledger.finding import SECOND_READER
from selfsense.review.notebook import Notebook, TurnNotes
from selfsense.states.attention_drift import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.config.schema import Settings
    from selfsense.engine.firing import Hook
    from selfsense.engine.session import Session
    from selfsense.ledger.events import Event
    from selfsense.ledger.finding import Outcome

VERSION = 1
# The endings of a session's files. A turn that has ended waits in the folder until it is read.
NOTES, MIDWAY, UNREAD = "notes", "due", "unread"
# Calls between two readings of a turn that is still going on.
WITH_A_REASON = 10
WITH_NONE = 30
MOST_STEERS = 2  # in a turn


def path_of(session: str, ending: str) -> str:
    return f"{snapshots.stem(session)}.{ending}"


def read_notes(path: str) -> dict[str, Any]:
    """Nothing, if it is missing, damaged or of a later release."""
    stored = files.read_sealed(path)
    return stored if stored.pop("version", None) == VERSION else {}


def notebook_of(session: str) -> Notebook:
    return Notebook.load(read_notes(path_of(session, NOTES)))


def unread_turns(session: str) -> list[str]:
    """Their files, the oldest first."""
    return [path for path in files.listing(path_of(session, UNREAD)) if path.endswith(".json")]


def take_notes(
    events: list[Event], outcome: Outcome, hook: Hook, session: Session, settings: Settings
) -> None:
    """Under the session's lock. It waits for no model."""
    if hook.agent or not events or isinstance(events[-1], Intent):
        return
    notebook = notebook_of(session.id)
    # A turn that was interrupted has no end of its own, so the next prompt ends it.
    ended = [turn for event in events if (turn := notebook.note(event, session.facts))]
    notebook.note_findings(outcome.findings)
    notebook.calls += len(calls_in(events))
    if isinstance(events[-1], Reply) and not outcome.continues:
        ended.append(notebook.turn)
    if SECOND_READER in session.snoozed:
        notebook.calls = 0
    elif ended:
        _hand_over(ended[-1], outcome, hook, session)
    elif isinstance(events[-1], Calls) and _is_due_midway(notebook.turn, session, settings):
        _hand_over_midway(notebook, session)
    if isinstance(events[-1], End) and events[-1].starts_over:
        files.remove(path_of(session.id, NOTES))
    else:
        _write(path_of(session.id, NOTES), notebook.stored())


def _hand_over(turn: TurnNotes, outcome: Outcome, hook: Hook, session: Session) -> None:
    if not turn.is_worth_reading():
        return
    path = os.path.join(path_of(session.id, UNREAD), f"{time.time_ns()}.json")
    _write(path, question_about(turn, session))
    turn.is_unread = False
    if hook.lends_its_model():
        outcome.wants_reading = True
    else:
        _start_reading(path)


def _is_due_midway(turn: TurnNotes, session: Session, settings: Settings) -> bool:
    may_speak = settings.states.self_checks and settings.states.mode != "log"
    if not (settings.review.steer and may_speak) or session.steers_in_this_turn() >= MOST_STEERS:
        return False
    keeps_failing = session.facts.activity.failures_within(WITH_A_REASON) >= 3 or turn.is_stuck()
    has_strayed = len(Work.of(session.facts).unrelated_edits) >= settings.states.drift_files
    return turn.calls - turn.read_at >= (
        WITH_A_REASON if keeps_failing or has_strayed else WITH_NONE
    )


def _hand_over_midway(notebook: Notebook, session: Session) -> None:
    """A host lends its model only when a turn has ended, so this is always left to a child."""
    notebook.take_facts(session.facts)
    notebook.turn.read_at = notebook.turn.calls
    question = question_about(notebook.turn.replace(is_midway=True), session)
    _write(path := path_of(session.id, MIDWAY), question | {"order": session.facts.ledger.order})
    _start_reading(path)


def question_about(turn: TurnNotes, session: Session) -> dict[str, Any]:
    """The fields of a `reader.Question` that the session knows."""
    rules = session.cursor.get("rules", {})
    return {
        "session": session.id,
        "host": session.host,
        "project": session.project,
        "turn": turn,
        "route": session.cursor.get("route"),
        "rules": {name: rules.get(name, []) for name in ("reached", "loaded")},
    }


def _write(path: str, stored: dict[str, Any]) -> None:
    files.replace(path, files.sealed(files.to_json(stored | {"version": VERSION})))


def _start_reading(path: str) -> None:
    from selfsense.base import processes

    processes.leave_running([sys.executable, "-I", "-S", RUN, "read-turn", path])
