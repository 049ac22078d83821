"""The context is filling up.

The model is asked to save its decisions and carry on. It gets no figures, because a countdown makes it cut corners.
"""

from __future__ import annotations

from selfsense.engine.rules import report
from selfsense.engine.window import describe_use, used_share, working_window

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Event
    from selfsense.engine.records import Report
    from selfsense.engine.session import Session

IMPACT = "Early details may be dropped when the history is next summarised."
ACTION = (
    "Save the key decisions, constraints and open to-dos to memory or a notes file, then carry on at your usual pace."
)
NOTABLE_GROWTH = 5000


def check(session: Session, event: Event, settings: Settings) -> Report | None:
    limits, used = settings.states, used_share(session, settings)
    size, source = working_window(session, settings)
    episode = (session.compactions, size if source == "assumed" and size > 200_000 else 0)
    if used >= min(limits.fatigue_medium, limits.fatigue_high):
        advice = "Consider /compact, or a new session for the next piece of work."
        if source == "assumed":
            advice += " If the window is larger, set context_window in HARNESS.md."
        return report(
            episode,
            "high" if used >= limits.fatigue_high else "medium",
            describe_use(session, settings),
            IMPACT,
            ACTION,
            to_model="This conversation has grown long.",
            to_person=advice,
        )
    if used >= limits.fatigue_low:
        return report(
            episode, "low", describe_use(session, settings), IMPACT, ACTION, "This conversation is growing long."
        )
    if _turns_keep_growing(session):
        return report(
            f"growth {session.compactions}",
            "low",
            "Each of the last turns used more tokens than the one before.",
            IMPACT,
            ACTION,
        )
    return None


def _turns_keep_growing(session: Session) -> bool:
    marks = [turn["tokens"] for turn in (*session.turns[-4:], session.turn)]
    spent = [marks[n + 1] - marks[n] for n in range(len(marks) - 1)]
    return len(spent) == 4 and spent[0] > 0 and spent == sorted(set(spent)) and spent[-1] >= NOTABLE_GROWTH
