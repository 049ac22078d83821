"""The check `off-goal`."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.model.events import Reply
from selfsense.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts


IMPACT = "The work may not be what was asked for."


def off_goal(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    """Neither the calls nor the replies have matched the request, for two turns.

    A goal that the person changed is no drift: each turn is held to its own request, with the topic
    so far behind it. This is only ever a note: vocabulary is wrong about it more often than right.
    """
    turn, last_two = facts.turn, facts.turns.replied()[-2:]
    if not turn.is_under(settings.senses.goal_low):
        return None
    lost = [each for each in last_two if each.is_under(settings.senses.goal_lost)]
    if len(lost) == 2 and turn.topic != "new" and turn.calls + lost[0].calls:
        return Finding(
            key=f"lost {facts.request.turn}",
            signal=(
                "For 2 turns, neither the calls nor the replies have matched "
                f"the request {quote(facts.request.goal, 160)}."
            ),
            impact=IMPACT,
            action="Say that the work has moved away from the request, and return to it.",
        )
    return Finding(
        key=str(facts.turn.number),
        signal=f"Goal proximity is {turn.scores['gpr']:.2f}.",
        impact=IMPACT,
        action="Check with the person that you have their main goal right.",
    )
