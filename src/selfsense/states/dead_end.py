"""Memory Debt's other face: a command that is known not to work fails again, and we know what did work."""

from __future__ import annotations

from selfsense.engine.rules import report
from selfsense.text.display import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Calls
    from selfsense.engine.records import Report
    from selfsense.engine.session import Session


def check(session: Session, event: Calls, settings: Settings) -> Report | None:
    for stumble in reversed(session.stumbles):
        for end in session.dead_ends:
            if end["missing"] == stumble["missing"] and end["call"] < stumble["call"]:
                return report(
                    (end["missing"][1], session.compactions),
                    "medium",
                    f"{quote(stumble['failed'])} failed as it did earlier ({quote(stumble['error'])}). "
                    f"What worked then: {quote(end['worked'], 140)}.",
                    "Calls go on finding out what this session already knew.",
                    "Use the form that worked, and note it in memory.",
                )
    return None
