"""What the second reader has had to say. It is for you, unless you let it steer the agent."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.lists import appended
from selfsense.engine import messages
from selfsense.engine.session import MOST_LASTING, REMEMBERED_MESSAGES, Session, Steer
from selfsense.ledger.finding import Finding
from selfsense.ledger.reading import Reading

ABOUT_A_FAILURE = ("retry-loop", "left-red", "fix-loop", "dead-end", "stale-skill")
FRESH_FOR = 60  # places in the ledger's order, of which an edit takes two


def note(session: Session, reading: Reading, turn_key: str, at: float) -> list[Finding]:
    """Returns the findings that the person wants to hear of."""
    session.read = appended(session.read, turn_key, 300)
    if session.reading is None or reading.turn >= session.reading.turn:
        session.reading = reading
    known = [each.quote for each in session.spoken + session.reviewed]
    wanted = [each.replace(at=at) for each in _wanted(session, reading) if each.quote not in known]
    session.opinions = (session.opinions + wanted)[-4:]
    session.reviewed = (session.reviewed + wanted)[-MOST_LASTING:]
    return wanted


def _wanted(session: Session, reading: Reading) -> list[Finding]:
    heeded = [each for each in reading.findings if each.finder not in session.demoted]
    return [each for each in heeded if not session.is_snoozed(each)]


def note_trouble(session: Session, cause: str) -> None:
    if len(session.reader_troubles) < 5:
        session.reader_troubles.setdefault(cause, False)


def unsaid(session: Session) -> str:
    """From now on it counts as said."""
    untold = [cause for cause, is_told in session.reader_troubles.items() if not is_told]
    lines = [f"selfsense: the second reader did not read a turn: {cause}." for cause in untold]
    lines.append(messages.opinions(session.opinions))
    session.reader_troubles = dict.fromkeys(session.reader_troubles, True)
    session.spoken = (session.spoken + session.opinions)[-REMEMBERED_MESSAGES:]
    session.opinions = []
    return "\n".join(lines).strip()


def note_steer(session: Session, reading: Reading, order: int, paths: list[str]) -> None:
    """The surest finding that the agent has not had waits for a later result."""
    had = [each.finding.quote for each in session.steers]
    for finding in [each for each in _wanted(session, reading) if each.quote not in had][:1]:
        session.steer = Steer(finding=finding, turn=reading.turn, order=order, paths=paths)


def steer(session: Session) -> Finding | None:
    """The one that waits, as a self-check, unless events have overtaken it."""
    waiting, session.steer = session.steer, None
    if waiting is None or session.is_snoozed(waiting.finding) or _is_overtaken(waiting, session):
        return None
    session.steers = appended(session.steers, waiting, 4)
    said = waiting.finding
    opinion = quote(said.signal, 240, 40)
    return said.replace(
        signal=f"A second reader thinks: {opinion} It rests on {quote(said.quote)}.",
        impact="It is another model's opinion of the work so far, and may be wrong.",
        action="Is it right? If so, change course, or tell the person.",
        self_check=True,
        spoken=True,
        shown=False,
    )


def _is_overtaken(waiting: Steer, session: Session) -> bool:
    facts, ledger = session.facts, session.facts.ledger
    if waiting.turn != facts.turn.number or ledger.order - waiting.order > FRESH_FOR:
        return True
    if waiting.finding.check in ABOUT_A_FAILURE:
        has_passed = any(
            run.result == "passed" for run in ledger.runs.items if run.order > waiting.order
        )
        return not ledger.runs.red() and (has_passed or not facts.activity.failures_within(4))
    states = [ledger.changes.files.get(path) for path in waiting.paths]
    return bool(states) and "changed" not in states
