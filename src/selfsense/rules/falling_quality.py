"""The quality of the replies falls, while failures or the person's objections rise.

A falling or volatile score alone is only a note.
"""

from __future__ import annotations

from selfsense.base.display import count
from selfsense.base.record import Record
from selfsense.facts.senses.session_quality import trend, trend_turns
from selfsense.model.events import Reply
from selfsense.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.turns import Turn

NAME = "falling-quality"
RULE = "session-quality"
EVENTS = (Reply,)
KEYS = ("declining_turns", "volatility")

NOTABLE_RISE = 2  # in failures a turn
SEVERAL_OBJECTIONS = 2


class State(Record):
    decline_start: int = 0  # the last turn before the decline


def check(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    state = facts.state_of(NAME, State)
    direction = trend(facts, settings)
    if facts.turn.scores["sqp"] is None or direction not in ("declining", "volatile"):
        state.decline_start = facts.turn.number
        return None
    first, *turns = trend_turns(facts, settings)
    objections = sum(turn.objection or turn.interrupted for turn in turns)
    failures = sum(turn.failures for turn in turns)
    speaks = direction == "declining" and _trouble_rises(first, turns, objections)
    return Finding(
        key=str(state.decline_start),
        severity="medium" if speaks else "low",
        signal=(
            f"Quality is {direction} over {len(turns)} turns "
            f"({first.scores['sqp']:.2f} to {turns[-1].scores['sqp']:.2f}), "
            f"with {count(objections, 'objection')} and {count(failures, 'failed call')}."
        ),
        impact="The replies are getting less useful.",
        action=(
            "Reset: restate what the person needs, say what has not worked, "
            "and propose one new plan."
        ),
    )


def _trouble_rises(first: Turn, turns: list[Turn], objections: int) -> bool:
    if objections >= SEVERAL_OBJECTIONS and turns[-1].objection:
        return True
    failures = [turn.failures for turn in (first, *turns)]
    is_steady = failures == sorted(failures) and failures[-2] > 0
    return is_steady and failures[-1] >= failures[0] + NOTABLE_RISE
