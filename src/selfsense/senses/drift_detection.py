"""The shape of the conversation: circular, tangential or degenerative, and where it is on its arc.

Only a circle speaks, and only while the person is still asking: like replies to "go on" are work on a list.
"""

from __future__ import annotations

from selfsense.engine.rules import report
from selfsense.text.terms import likeness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Reply
    from selfsense.engine.records import Report, Turn
    from selfsense.engine.session import Session

ARC = ("Opening", "Exploration", "Convergence", "Resolution")
ENOUGH_TERMS = 4
STALL_TURNS = 6
IMPACT = "Turns go by without bringing the person closer."
# What each lesser pattern costs the score, its signal, and its action.
PATTERNS = {
    "tangent": (0.4, "The reply left the subject, and the person had not.", "Come back to what was asked."),
    "degenerative": (0.3, "Each of the last replies added less than the one before.", "Offer a different approach."),
    "stall": (0.2, f"{STALL_TURNS} turns of exploration with nothing settled.", "Sum up, and propose a decision."),
    "regression": (0.2, "Work that looked finished has been reopened.", "Find out what was missed before going on."),
}


def score(session: Session, event: Reply, settings: Settings) -> float | None:
    turns = session.scored_turns()
    session.turn["stage"] = _stage(session)
    if len(session.turn["reply"]) < ENOUGH_TERMS:
        return None
    repeated = max((likeness(session.turn["reply"], turn["reply"]) for turn in turns[-3:-1]), default=0.0)
    return 1 - 0.8 * repeated**2 - sum(PATTERNS[name][0] for name in _patterns(turns, settings))


def check(session: Session, event: Reply, settings: Settings) -> Report | None:
    turns = session.scored_turns()
    if session.turn["scores"]["dd"] is None:
        return None
    circle = _circle(turns, settings.senses.circular_similarity)
    if len(circle) >= settings.senses.circular_turns:
        unanswered = all(turn["asking"] and (turn["objection"] or not turn["edits"]) for turn in circle[1:])
        return report(
            session.circle_start,
            "medium" if unanswered else "low",
            f"The last {len(circle)} replies say nearly the same"
            + (", and the person is still asking." if unanswered else "."),
            IMPACT,
            "Say that you are repeating yourself, then try a different approach or ask what is missing.",
        )
    session.circle_start = circle[0]["number"]
    for name in _patterns(turns, settings):
        return report(
            (name, session.turn["number"] // STALL_TURNS), "low", PATTERNS[name][1], IMPACT, PATTERNS[name][2]
        )
    return None


def _circle(turns: list[Turn], similarity: float) -> list[Turn]:
    start = len(turns) - 1
    while start and likeness(turns[start]["reply"], turns[start - 1]["reply"]) > similarity:
        start -= 1
    return turns[start:]


def _stage(session: Session) -> str:
    turn = session.turn
    verified = any(run["passed"] and run["call"] >= session.last_edit for run in session.runs.values())
    if (session.topics and not session.topics[-1]["open"]) or (turn["edits"] and verified):
        return "Resolution"
    if turn["edits"]:
        return "Convergence"
    return "Opening" if turn["topic"] != "same" and not turn["calls"] else "Exploration"


def _patterns(turns: list[Turn], settings: Settings) -> list[str]:
    if len(turns) < 2:
        return []
    before, now = turns[-2:]
    proximity = now["scores"]["gpr"]
    utility = [turn["axes"].get("novelty") or 0.0 for turn in turns[-3:]]
    found = {
        "tangent": now["topic"] == "same"
        and proximity is not None
        and proximity < settings.senses.goal_lost
        and likeness(now["reply"], before["reply"]) < 0.1,
        "degenerative": len(utility) == 3 and utility[0] > utility[1] > utility[2] and utility[2] < 0.4,
        "stall": [(turn["stage"], turn["topic"]) for turn in turns[-STALL_TURNS:]]
        == [("Exploration", "same")] * STALL_TURNS,
        "regression": now["objection"] and ARC.index(now["stage"]) < ARC.index(before["stage"]),
    }
    return [name for name, holds in found.items() if holds]
