"""The check `off-goal`."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.model.events import Reply
from selfsense.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.turns import Turn


LOST_TURNS = 2
QUOTED_GOAL = 160
IMPACT = "The work may not be what the person is waiting for."


def off_goal(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    """Neither the calls nor the replies have matched the request, for two turns.

    A goal that the person changed is no drift: each turn is held to its own request, with the topic
    so far behind it. This is only ever a note: vocabulary is wrong about it more often than right.
    """
    proximity = facts.turn.scores["gpr"]
    if proximity is None or proximity >= settings.senses.goal_low:
        return None
    lost = _latest_lost(facts.turns.replied(), settings.senses.goal_lost)
    if len(lost) >= LOST_TURNS and any(turn.calls for turn in lost):
        return Finding(
            key=f"lost {lost[0].number}",
            signal=(
                f"For {len(lost)} turns, neither the calls nor the replies have matched "
                f"the request {quote(facts.request.goal, QUOTED_GOAL)}."
            ),
            impact=IMPACT,
            action="Say that the work has moved away from the request, and return to it.",
        )
    return Finding(
        key=str(facts.turn.number),
        signal=f"Goal proximity is {proximity:.2f}.",
        impact=IMPACT,
        action="Check with the person that you have their main goal right.",
    )


def _latest_lost(turns: list[Turn], limit: float) -> list[Turn]:
    lost: list[Turn] = []
    for turn in reversed(turns):
        proximity = turn.scores["gpr"]
        if proximity is None or proximity >= limit:
            break
        lost.insert(0, turn)
        if turn.topic == "new":
            break
    return lost
