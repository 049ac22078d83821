"""What is open in a session. The receipt, the guardian, `check` and the dashboard all read this."""

from __future__ import annotations

from selfsense.checks.table import CHECKS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.session import Session
    from selfsense.model.finding import Finding


def failing(session: Session) -> list[Finding]:
    """Those that fail the receipt. However quietly one was said, it counts as medium at least."""
    known = [
        each for each in session.lasting if each.check in CHECKS and not session.is_snoozed(each)
    ]
    holding = [each for each in known if CHECKS[each.check].still_holds(each, session.facts)]
    return [each.replace(severity="medium") if each.severity == "low" else each for each in holding]


def open_findings(session: Session) -> list[Finding]:
    """Those, and the other medium and high findings that still hold. The most severe first."""
    loud = [each for each in session.active.values() if each.severity != "low" and not each.lasts]
    found = failing(session)
    episodes = [each.episode for each in found]
    found += [
        each for each in loud if not session.is_snoozed(each) and each.episode not in episodes
    ]
    return sorted(found, key=lambda finding: -finding.rank)


def open_and_noted(session: Session) -> list[Finding]:
    notes = [each for each in session.active.values() if each.severity == "low" and not each.lasts]
    return open_findings(session) + notes
