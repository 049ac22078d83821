"""The session's health over time: each reply's relevance, precision, novelty and efficiency."""

from __future__ import annotations

from selfsense.base.lists import pairwise
from selfsense.readers.prose.reply import specific_share, statements
from selfsense.readers.terms import share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.turns import Scores, Turn
    from selfsense.model.events import Reply

NEWEST_WEIGHT = 0.5
NOTABLE_STEP = 0.02
OBJECTION_COST = 0.15
INTERRUPT_COST = 0.1
LEAST_PRECISION = 0.5  # a reply with no figure, path or code in it
SAMPLED_WORDS = 150
ECONOMY_SCALE = 1.4  # good prose repeats nearly a third of its words
FEWEST_CALLS = 2


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    turn = facts.turn
    if not turn.reply:
        return None
    earlier = facts.turns.replied()[:-1]
    turn.axes = _axes(turn, earlier, reply.text)
    known = [axis for axis in turn.axes.values() if axis is not None]
    quality = sum(known) / len(known)
    if turn.objection:
        quality -= OBJECTION_COST
    if turn.interrupted or facts.turns.previous().interrupted:
        quality -= INTERRUPT_COST
    turn.quality = round(quality, 2)
    for old in reversed(earlier):
        if (rolling := old.scores["sqp"]) is not None:
            return NEWEST_WEIGHT * turn.quality + (1 - NEWEST_WEIGHT) * rolling
    return turn.quality


def _axes(turn: Turn, earlier: list[Turn], reply: str) -> Scores:
    precision = None
    if stated := statements(reply):
        precision = round(LEAST_PRECISION + (1 - LEAST_PRECISION) * specific_share(stated), 2)
    said_lately = [term for old in earlier[-2:] for term in old.reply]
    words = reply.split()[:SAMPLED_WORDS]
    economy = min(1.0, ECONOMY_SCALE * len(set(words)) / len(words))
    return {
        "relevance": turn.scores["gpr"],
        "precision": precision,
        "novelty": round(1 - share(turn.reply, said_lately) ** 2, 2),
        "efficiency": round(economy * (1 - turn.failures / max(turn.calls, FEWEST_CALLS)), 2),
    }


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
