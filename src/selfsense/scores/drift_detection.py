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
STALL_TURNS = 6


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    """1, less its likeness to the two replies before, and less for each pattern."""
    turn, turns = facts.turn, facts.turns.replied()
    turn.stage = _stage(facts)
    repeated = max((likeness(turn.reply, old.reply) for old in turns[-3:-1]), default=0.0)
    costs = 0.8 * repeated**2 + 0.3 * len(patterns(turns, settings))
    return 1 - costs if len(turn.reply) >= 4 else None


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
    before, now = [turns[-1], *turns][-2:]
    is_lost = now.topic == "same" and now.is_under(settings.senses.goal_lost)
    novelty = [0.0, 0.0, *(turn.axes.get("novelty") or 0.0 for turn in turns)]
    stages = [(turn.stage, turn.topic) for turn in turns[-STALL_TURNS:]]
    found = {
        "tangent": is_lost and likeness(now.reply, before.reply) < 0.1,
        "degenerative": novelty[-3] > novelty[-2] > novelty[-1] < 0.4,
        "stall": stages.count(("Exploration", "same")) == STALL_TURNS,
        "regression": now.objection and ARC.index(now.stage) < ARC.index(before.stage),
    }
    return [name for name, holds in found.items() if holds]
