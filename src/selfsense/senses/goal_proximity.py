"""How close a turn is to what the person asked, by its actions as well as its words.

A goal that the person changed is no drift: each turn is held to its own request, with the topic so far behind it.
"""

from __future__ import annotations

from selfsense.engine.rules import report
from selfsense.text.display import quote
from selfsense.text.terms import share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Reply
    from selfsense.engine.records import Report
    from selfsense.engine.session import Session

ON_GOAL_OVERLAP = 0.33
IMPACT = "The work may not be what the person is waiting for."


def score(session: Session, event: Reply, settings: Settings) -> float | None:
    said = session.turn["reply"] + session.narrated
    work = list(dict.fromkeys(said + session.acted))
    if len(work) < 2 or (len(session.request) < 2 and not session.background):
        return None
    covered = share(session.request, work)
    continuous = share(work[:100], session.background + session.request)
    closeness = _scaled(max(covered, continuous))
    if not session.acted and share(work, session.request) > 0.8:
        closeness = min(closeness, 0.5)  # an echo is on the subject and does nothing for it
    # Code is named in English, and "do the second one" names nothing: there, no overlap is no evidence.
    if closeness < settings.senses.goal_low and (not session.english or session.follows_on):
        return None
    return closeness


def _scaled(overlap: float) -> float:
    """Work that is plainly on goal shares only about a third of its terms with the request; that is 0.6."""
    if overlap < ON_GOAL_OVERLAP:
        return 0.6 * overlap / ON_GOAL_OVERLAP
    return 0.6 + 0.4 * (overlap - ON_GOAL_OVERLAP) / (1 - ON_GOAL_OVERLAP)


def check(session: Session, event: Reply, settings: Settings) -> Report | None:
    limits, turns = settings.senses, session.scored_turns()
    now = session.turn["scores"]["gpr"]
    if now is None or now >= limits.goal_low:
        return None
    far = 0
    for turn in reversed(turns):
        proximity = turn["scores"]["gpr"]
        if proximity is None or proximity >= limits.goal_lost:
            break
        far += 1
        if turn["topic"] == "new":
            break
    acted = far >= 2 and any(turn["calls"] for turn in turns[-far:])
    if acted:
        return report(
            turns[-far]["number"],
            "medium",
            f"For {far} turns, neither the calls nor the replies have matched the request {quote(session.goal, 160)}.",
            IMPACT,
            "Say that the work has moved away from the request, and return to it.",
        )
    action = "Check with the person that you have their main goal right."
    return report(session.turn["number"], "low", f"Goal proximity is {now:.2f}.", IMPACT, action)
