"""What the second reader has had to say. It is for the person, and never for the model."""

from __future__ import annotations

from selfsense.engine import messages
from selfsense.engine.policy import REMEMBERED_MESSAGES
from selfsense.ledger.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.session import Session


def note(session: Session, found: list[Finding], at: float) -> list[Finding]:
    """Returns those that the person wants to hear of."""
    said = [each.quote for each in session.spoken + session.opinions]
    wanted = [each for each in found if not session.is_snoozed(each) and each.quote not in said]
    wanted = [each.replace(at=at) for each in wanted if each.finder not in session.demoted]
    session.opinions = (session.opinions + wanted)[-4:]
    return wanted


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
