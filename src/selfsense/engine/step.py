"""The one step that live hooks, `replay`, `demo` and the tests all take."""

from __future__ import annotations

from selfsense.config.switches import is_check_on
from selfsense.facts.recording import record
from selfsense.model import events
from selfsense.rules.table import listening_to

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.session import Session
    from selfsense.model.outcome import Outcome
    from selfsense.rules.table import Check

SIGNS_OF_LIFE = (events.Start, events.Prompt, events.Wake, events.Calls)


def step(session: Session, event: events.Event, settings: Settings, outcome: Outcome) -> None:
    """Record an event and ask the checks. Findings that are new or worse go into the outcome."""
    if isinstance(event, events.Reply) and session.facts.turns.housekeeping:
        return
    _note_life(session, event, settings)
    # A fault of ours costs the part in which it lies, and never the session.
    try:
        record(session.facts, event, settings)
    except Exception as error:
        outcome.faults.append(("facts", error))
    for check in listening_to(type(event)):
        try:
            _ask(check, session, event, settings, outcome)
        except Exception as error:
            outcome.faults.append((f"check {check.NAME}", error))


def _note_life(session: Session, event: events.Event, settings: Settings) -> None:
    if isinstance(event, SIGNS_OF_LIFE):
        session.ended = False
    elif isinstance(event, events.End):
        session.ended = True
    elif isinstance(event, events.Compaction):
        session.restore = settings.states.enabled and settings.states.restore_after_compaction


def _ask(
    check: Check, session: Session, event: events.Event, settings: Settings, outcome: Outcome
) -> None:
    finding = None
    if is_check_on(check.NAME, check.RULE, settings):
        finding = check.check(session.facts, event, settings)
    if finding is None:
        session.active.pop(check.NAME, None)
        return
    finding.check = check.NAME
    finding.rule = check.RULE
    finding.at = event.at
    if session.note(finding):
        outcome.findings.append(finding)
