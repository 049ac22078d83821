"""The check `falling-quality`."""

from __future__ import annotations

from selfsense.base.display import count
from selfsense.facts.known import CheckState
from selfsense.model.events import Reply
from selfsense.model.finding import Finding
from selfsense.scores.session_quality import trend, trend_turns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts


class State(CheckState):
    NAME = "falling-quality"
    decline_start: int = 0  # the last turn before the decline


def falling_quality(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    """The quality of the replies falls, while the person keeps objecting.

    A falling or volatile score alone is only a note.
    """
    state = State.of(facts)
    direction = trend(facts, settings)
    if facts.turn.scores["sqp"] is None or direction not in ("declining", "volatile"):
        state.decline_start = facts.turn.number
        return None
    first, *turns = trend_turns(facts, settings)
    objections = sum(turn.objection or turn.interrupted for turn in turns)
    failures = sum(turn.failures for turn in turns)
    # "No, make it shorter" asks for a revision, and says nothing against the work.
    complaints = [turn.objection and not turn.revises for turn in turns]
    speaks = direction == "declining" and sum(complaints) >= 2 and complaints[-1]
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
