"""The shape of the conversation: its stage, and whether it repeats itself or wanders."""

from __future__ import annotations

from selfsense.facts.topics import Topics
from selfsense.readers.terms import likeness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.turns import Turn
    from selfsense.model.events import Reply

ARC = ("Opening", "Exploration", "Convergence", "Resolution")
ENOUGH_TERMS = 4
REPETITION_COST = 0.8
PATTERN_COSTS = {"tangent": 0.4, "degenerative": 0.3, "stall": 0.2, "regression": 0.2}
UNRELATED_REPLIES = 0.1
LOW_NOVELTY = 0.4
DEGENERATIVE_TURNS = 3
STALL_TURNS = 6


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    turn = facts.turn
    turn.stage = _stage(facts)
    if len(turn.reply) < ENOUGH_TERMS:
        return None
    turns = facts.turns.replied()
    two_before = turns[:-1][-2:]
    repeated = max((likeness(turn.reply, old.reply) for old in two_before), default=0.0)
    pattern_cost = sum(PATTERN_COSTS[name] for name in patterns(turns, settings))
    return 1 - REPETITION_COST * repeated**2 - pattern_cost


def _stage(facts: Facts) -> str:
    turn = facts.turn
    if Topics.of(facts).current_is_closed() or (turn.edits and facts.ledger.is_verified()):
        return "Resolution"
    if turn.edits:
        return "Convergence"
    if turn.topic != "same" and not turn.calls:
        return "Opening"
    return "Exploration"


def patterns(turns: list[Turn], settings: Settings) -> list[str]:
    if len(turns) <= 1:
        return []
    before, now = turns[-2:]
    found = {
        "tangent": _is_tangent(before, now, settings),
        "degenerative": _is_degenerating(turns[-DEGENERATIVE_TURNS:]),
        "stall": _is_stalled(turns[-STALL_TURNS:]),
        "regression": now.objection and ARC.index(now.stage) < ARC.index(before.stage),
    }
    return [name for name, holds in found.items() if holds]


def _is_tangent(before: Turn, now: Turn, settings: Settings) -> bool:
    proximity = now.scores["gpr"]
    if now.topic != "same" or proximity is None or proximity >= settings.senses.goal_lost:
        return False
    return likeness(now.reply, before.reply) < UNRELATED_REPLIES


def _is_degenerating(turns: list[Turn]) -> bool:
    if len(turns) < DEGENERATIVE_TURNS:
        return False
    first, second, third = (turn.axes.get("novelty") or 0.0 for turn in turns)
    return first > second > third and third < LOW_NOVELTY


def _is_stalled(turns: list[Turn]) -> bool:
    exploring = [turn for turn in turns if turn.stage == "Exploration" and turn.topic == "same"]
    return len(exploring) == STALL_TURNS
