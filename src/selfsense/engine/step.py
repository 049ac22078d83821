"""The one step that live hooks, `replay`, `demo` and the tests all take."""

from __future__ import annotations

from selfsense.checks.table import listening_to
from selfsense.config.switches import is_check_on
from selfsense.facts.recording import record
from selfsense.facts.turns import SCORE_NAMES
from selfsense.model import events
from selfsense.model.finding import SENSES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.checks.table import Check
    from selfsense.config.schema import Settings
    from selfsense.engine.session import Session
    from selfsense.model.outcome import Outcome

SCORE_OF_RULE = dict(zip(SENSES, SCORE_NAMES))
# The tops of Soft Ground, Thin Ice and Open Water.
HIGHEST_SCORE = {"low": 0.69, "medium": 0.49, "high": 0.29}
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
    for check in listening_to(event):
        try:
            _ask(check, session, event, settings, outcome)
        except Exception as error:
            outcome.faults.append((f"check {check.name}", error))
    if isinstance(event, events.Reply):
        _lower_scores(session)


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
    is_on = is_check_on(check.name, check.rule, settings)
    findings = check.ask(session.facts, event, settings) if is_on else []
    if not findings:
        session.active.pop(check.name, None)
    # The most severe comes last, and so stays as the check's active finding.
    for finding in sorted(findings, key=lambda each: each.rank):
        finding.check = check.name
        finding.rule = check.rule
        finding.at = event.at
        finding.signal = finding.signal.replace(".».", ".»")
        if session.note(finding):
            outcome.findings.append(finding)


def _lower_scores(session: Session) -> None:
    """A sense cannot score well while one of its checks has something to say."""
    scores = session.facts.turn.scores
    for finding in session.active.values():
        if finding.rule not in SENSES or (finding.severity == "low" and not finding.receipt):
            continue
        name = SCORE_OF_RULE[finding.rule]
        if (score := scores[name]) is not None:
            scores[name] = min(score, HIGHEST_SCORE[finding.severity])
