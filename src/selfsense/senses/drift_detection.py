"""Drift Detection: the conversation's stage, and whether it repeats itself or wanders."""

from __future__ import annotations

from selfsense.ledger.events import Reply
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding
from selfsense.ledger.turns import Turn
from selfsense.parse.terms import likeness
from selfsense.states.context_fragmentation import Topics

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
# The shape of the conversation: its stage, and whether it repeats itself or wanders.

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


IMPACT = "Turns go by without getting closer to an answer."
SIGNALS = {
    "tangent": "The reply left the subject, and the request had not.",
    "degenerative": "Each of the last replies added less than the one before.",
    "stall": f"{STALL_TURNS} turns of exploration with nothing settled.",
    "regression": "Work that looked finished has been reopened.",
}
ACTIONS = {
    "tangent": "Come back to what was asked.",
    "degenerative": "Offer a different approach.",
    "stall": "Sum up, and propose a decision.",
    "regression": "Find out what was missed before going on.",
}


class State(CheckState):
    NAME = "repeated-reply"
    circle_start: int = 0  # the turn in which the like replies began


def repeated_reply(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    """The replies go in a circle while the person is still asking.

    Like replies to "go on" are work on a list. A tangent, a stall or a step back is only a note.
    """
    if facts.turn.scores["dd"] is None:
        return None
    state = State.of(facts)
    turns = facts.turns.replied()
    circle = _latest_alike(turns, settings.senses.circular_similarity)
    if len(circle) >= settings.senses.circular_turns:
        return _circling(circle, state.circle_start)
    state.circle_start = circle[0].number
    for name in patterns(turns, settings):
        key = str((name, facts.turn.number // STALL_TURNS))
        return Finding(key=key, signal=SIGNALS[name], impact=IMPACT, action=ACTIONS[name])
    return None


def _latest_alike(turns: list[Turn], similarity: float) -> list[Turn]:
    start = len(turns) - 1
    while start and likeness(turns[start].reply, turns[start - 1].reply) > similarity:
        start -= 1
    return turns[start:]


def _circling(circle: list[Turn], start: int) -> Finding:
    signal = f"The last {len(circle)} replies say nearly the same"
    finding = Finding(
        key=str(start),
        since_turn=circle[0].number,
        signal=f"{signal}.",
        impact=IMPACT,
        action=(
            "Say that you are repeating yourself, "
            "then try a different approach or ask what is missing."
        ),
    )
    if all(map(_is_asked_again, circle[1:])):
        finding.severity = "medium"
        finding.signal = f"{signal}, and the question is still being asked."
    return finding


def _is_asked_again(turn: Turn) -> bool:
    """A revision is meant to be like the last version, and so is the result of a fresh check."""
    return turn.asking and not turn.revises and (turn.objection or not turn.calls)
