"""A hook's part in the second reader: taking notes, and handing a turn over."""

from __future__ import annotations

import sys

from selfsense.engine.session import Session
from selfsense.ledger.events import End, Event, Intent, Reply
from selfsense.ledger.finding import SECOND_READER, Outcome
from selfsense.store import notes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.hosts.hook import Hook
    from selfsense.review.notebook import TurnNotes


def take(events: list[Event], outcome: Outcome, hook: Hook, session: Session) -> None:
    """Under the session's lock. It waits for no model."""
    if hook.agent or not events or isinstance(events[-1], Intent):
        return
    from selfsense.review.notebook import Notebook

    notebook = Notebook.load(notes.read(session.id, notes.NOTES))
    # A turn that was interrupted has no end of its own, so the next prompt ends it.
    ended = [turn for event in events if (turn := notebook.note(event, session.facts))]
    notebook.note_findings(outcome.findings)
    if isinstance(events[-1], Reply) and not outcome.continues:
        ended.append(notebook.turn)
    if ended and ended[-1].is_worth_reading() and SECOND_READER not in session.snoozed:
        _hand_over(ended[-1], outcome, hook, session)
        ended[-1].is_unread = False
    if isinstance(events[-1], End) and events[-1].starts_over:
        notes.remove(session.id)
    else:
        notes.write(session.id, notes.NOTES, notebook.stored())


def _hand_over(turn: TurnNotes, outcome: Outcome, hook: Hook, session: Session) -> None:
    due = {name: session.cursor.get("rules", {}).get(name, []) for name in ("reached", "loaded")}
    due |= {"turn": turn, "host": hook.host, "project": hook.project}
    notes.write(session.id, notes.DUE, due | {"route": session.cursor.get("route")})
    if hook.lends_its_model():
        outcome.wants_reading = True
        return
    from selfsense.base import libraries, processes

    processes.leave_running([sys.executable, "-I", "-S", libraries.RUN, "read-turn", session.id])
