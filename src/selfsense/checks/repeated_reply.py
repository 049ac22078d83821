"""The check `repeated-reply`."""

from __future__ import annotations

from selfsense.facts.known import CheckState
from selfsense.model.events import Reply
from selfsense.model.finding import Finding
from selfsense.readers.terms import likeness
from selfsense.scores.drift_detection import STALL_TURNS, patterns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.turns import Turn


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
