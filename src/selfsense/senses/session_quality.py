"""Session Quality: the health of the replies over time."""

from __future__ import annotations

from selfsense.base.display import count, quote
from selfsense.base.lists import pairwise
from selfsense.ledger.events import Reply
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding
from selfsense.ledger.turns import Turn
from selfsense.parse.claims import specific_share, statements
from selfsense.parse.terms import share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
# The session's health over time: each reply's relevance, precision, novelty and efficiency.

NOTABLE_STEP = 0.02


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    """The mean of its axes, less objections and interrupts, averaged with the score before."""
    turn, earlier = facts.turn, facts.turns.replied()[:-1]
    if not turn.reply:
        return None
    stated = statements(reply.text)
    said_lately = [term for old in earlier[-2:] for term in old.reply]
    turn.axes = {
        "relevance": turn.scores["gpr"],
        "precision": round(0.5 + specific_share(stated) / 2, 2) if stated else None,
        "novelty": round(1 - share(turn.reply, said_lately) ** 2, 2),
        "efficiency": round(1 - turn.failures / max(turn.calls, 2), 2),
    }
    known = [axis for axis in turn.axes.values() if axis is not None]
    costs = 0.15 * turn.objection + 0.1 * (turn.interrupted or facts.turns.previous().interrupted)
    turn.quality = round(sum(known) / len(known) - costs, 2)
    before = facts.turns.previous().scores["sqp"]
    return turn.quality if before is None else (turn.quality + before) / 2


def trend_turns(facts: Facts, settings: Settings) -> list[Turn]:
    """The turns over which a trend is judged, and the one before them."""
    rated = [turn for turn in facts.turns.replied() if turn.scores["sqp"] is not None]
    return rated[-settings.senses.declining_turns - 1 :]


def trend(facts: Facts, settings: Settings) -> str | None:
    """`improving`, `stable`, `declining` or `volatile`; None before there are enough turns."""
    turns = trend_turns(facts, settings)
    if len(turns) <= settings.senses.declining_turns:
        return None
    steps = _steps([turn.scores["sqp"] for turn in turns])
    if max(steps) <= -NOTABLE_STEP:
        return "declining"
    if min(steps) >= NOTABLE_STEP:
        return "improving"
    swing = sum(map(abs, _steps([turn.quality for turn in turns]))) / len(steps)
    return "volatile" if swing > settings.senses.volatility else "stable"


def _steps(values: list[float | None]) -> list[float]:
    return [(after or 0.0) - (before or 0.0) for before, after in pairwise(values)]


class State(CheckState):
    NAME = "falling-quality"
    decline_start: int = 0  # the last turn before the decline


def falling_quality(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    """The quality of the replies falls, while you keep objecting.

    The agent is then asked whether it has misunderstood you. A falling or volatile score alone is
    only a note.
    """
    state = State.of(facts)
    direction = trend(facts, settings)
    if facts.turn.scores["sqp"] is None or direction not in ("declining", "volatile"):
        state.decline_start = facts.turn.number
        return None
    first, *turns = trend_turns(facts, settings)
    objections = sum(turn.objection or turn.interrupted for turn in turns)
    failures = sum(turn.failures for turn in turns)
    finding = Finding(
        key=str(state.decline_start),
        since_turn=first.number,
        signal=(
            f"Quality is {direction} over {len(turns)} turns "
            f"({first.scores['sqp']:.2f} to {turns[-1].scores['sqp']:.2f}), "
            f"with {count(objections, 'objection')} and {count(failures, 'failed call')}."
        ),
        impact="The replies may be getting less useful.",
        action=(
            "Have you misunderstood what they need? If so, restate it, say what has not worked, "
            "and propose one new plan."
        ),
    )
    # "No, make it shorter" asks for a revision, and says nothing against the work.
    complaints = [turn.objection and not turn.revises for turn in turns]
    if direction == "declining" and sum(complaints) >= 2 and complaints[-1]:
        finding.key += " objected"
        finding.self_check = True
        finding.signal = (
            f"{sum(complaints)} of the last {len(turns)} prompts objected to a reply. "
            f"The request in hand is {quote(facts.request.goal, 140)}."
        )
    return finding
