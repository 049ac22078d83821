"""Attempts at one thing keep ending the same way, with no progress between.

It leaves alone failures that change, calls that fail together in one batch, rejections, and patient
waiting.
"""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.model.events import Calls
from selfsense.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.streaks import Streak

NAME = "retry-loop"
RULE = "confidence-erosion"
EVENTS = (Calls,)
KEYS = (
    "consecutive_failures",
    "loop_attempts",
    "loop_attempts_high",
    "poll_attempts",
    "patient_seconds",
)

SAID_TWICE = 2
ESTABLISHED = 3  # attempts
QUOTED_ERROR = 140
IMPACT = "More variations of this approach are likely to end the same way."
ACTION = (
    "Step back. Name what these attempts have in common, then try a different approach. "
    "If that fails too, tell the person what blocks you."
)


def check(facts: Facts, event: Calls, settings: Settings) -> Finding | None:
    streaks = facts.streaks.live
    loops = [loop for streak in reversed(streaks) if (loop := _loop(streak, settings))]
    if not loops:
        return _early_sign(facts, settings)
    # The streak that was just added to comes first, so that an old one cannot hide it.
    if streaks[-1].count >= ESTABLISHED:
        return loops[0]
    return max(loops, key=lambda loop: loop.rank)


def _early_sign(facts: Facts, settings: Settings) -> Finding | None:
    failures = facts.activity.failed_in_a_row
    if failures >= settings.states.consecutive_failures:
        key = "row"
        signal = f"{failures} calls in a row have failed."
    elif facts.remarks.retries >= SAID_TWICE:
        key = "words"
        signal = f"The agent has said {facts.remarks.retries} times that it will try again."
    else:
        return None
    return Finding(key=f"{key} {facts.turn.number}", signal=signal, impact=IMPACT, action=ACTION)


def _loop(streak: Streak, settings: Settings) -> Finding | None:
    limits = settings.states
    if streak.polling:
        return _polling(streak, limits.poll_attempts)
    if streak.count < limits.loop_attempts:
        return None
    return Finding(
        key=str(streak.first),
        severity="high" if streak.count >= limits.loop_attempts_high else "medium",
        signal=f"{streak.count} attempts, the last {quote(streak.label)}, {_ending(streak)}.",
        impact=IMPACT,
        action=ACTION,
    )


def _polling(streak: Streak, limit: int) -> Finding | None:
    if streak.count < limit:
        return None
    return Finding(
        key=str(streak.first),
        severity="high" if streak.count >= 2 * limit else "medium",
        signal=(
            f"{quote(streak.label)} was polled {streak.count} times, seconds apart, "
            "with nothing new."
        ),
        impact="Each poll spends a turn and context, and speeds nothing up.",
        action=(
            "Wait longer between checks, or do other work meanwhile. If it should have finished, "
            "find out why not."
        ),
    )


def _ending(streak: Streak) -> str:
    if streak.status == "failed" and streak.error:
        return f"failed the same way: {quote(streak.error, QUOTED_ERROR)}"
    if streak.status == "failed":
        return "failed the same way"
    if streak.status == "futile":
        return f"had no effect: {quote(streak.error)}"
    if streak.status == "empty":
        return "brought back nothing"
    return "brought back the same output"
