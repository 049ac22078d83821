"""The check `retry-loop`."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.facts.repetitions import Repetitions
from selfsense.facts.streaks import Streaks
from selfsense.model.events import Calls
from selfsense.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.repetitions import Repetition
    from selfsense.facts.streaks import Streak


ESTABLISHED = 3  # attempts
IMPACT = "More variations of this approach are likely to end the same way."
ACTION = (
    "Step back. Name what these attempts have in common, then try a different approach. "
    "If that fails too, tell the person what blocks you."
)


# How many more than `loop_attempts` each kind needs, its signal, and its action.
REPETITIONS = {
    "swap": (
        0,
        "One edit to {name} has been undone or redone {count} times.",
        "Neither version is the answer. Find out what each one breaks before you edit it again.",
    ),
    "read": (
        1,
        "{name} has given the same text {count} times, with nothing changed between.",
        "Write down what you have learnt and what is left, and start on the first change.",
    ),
    "script": (
        2,
        "{name} has given the same answer {count} times, with nothing changed between.",
        "Take that as the answer, or wait much longer before you ask again.",
    ),
    "test": (
        0,
        "The test {name} is still red after {count} fixes.",
        "Stop changing code. Find the cause first, and check that the test itself is right.",
    ),
}


def retry_loop(facts: Facts, event: Calls, settings: Settings) -> Finding | None:
    """Attempts at one thing keep ending the same way, with no progress between.

    That includes an edit that is made and undone again and again, the same unchanged text read over
    and over, and a test that stays red through many fixes. It leaves alone failures that change,
    searches that narrow down, a rerun to see more output, a new method, calls that fail together,
    retries that you asked for, and patient waiting.
    """
    if facts.turn.wants_retries:
        return _early_sign(facts, settings)
    streaks = Streaks.of(facts).live
    loops = [loop for streak in reversed(streaks) if (loop := _loop(streak, settings))]
    if not loops:
        repetitions = [
            _repetition(repetition, settings) for repetition in Repetitions.of(facts).latest
        ]
        return next(filter(None, repetitions), None) or _early_sign(facts, settings)
    # The streak that was just added to comes first, so that an old one cannot hide it.
    if streaks[-1].count >= ESTABLISHED:
        return loops[0]
    return max(loops, key=lambda loop: loop.rank)


def _repetition(repetition: Repetition, settings: Settings) -> Finding | None:
    more, signal, action = REPETITIONS[repetition.kind]
    if repetition.count < settings.states.loop_attempts + more:
        return None
    return Finding(
        key=f"{repetition.kind} {repetition.first}",
        severity="medium",
        signal=signal.format(name=quote(repetition.name), count=repetition.count),
        impact=IMPACT,
        action=action,
        subjects=[repetition.name],
        rests_on=repetition.orders,
    )


def _early_sign(facts: Facts, settings: Settings) -> Finding | None:
    failures = facts.activity.failed_in_a_row
    if failures >= settings.states.consecutive_failures:
        key = "row"
        signal = f"{failures} calls in a row have failed."
    elif facts.narration.retries >= 2:
        key = "words"
        signal = f"The agent has said {facts.narration.retries} times that it will try again."
    else:
        return None
    return Finding(key=f"{key} {facts.turn.number}", signal=signal, impact=IMPACT, action=ACTION)


def _loop(streak: Streak, settings: Settings) -> Finding | None:
    limits = settings.states
    if streak.polling:
        return _polling(streak, limits.poll_attempts)
    # It is usual to reword a search of the code a few times, or to confirm that something is gone.
    allowance = 3 if streak.is_reworded_search else 0
    is_changing_method = streak.is_new_method and streak.count < limits.loop_attempts_high
    if streak.count < limits.loop_attempts + allowance or is_changing_method:
        return None
    return Finding(
        key=str(streak.first),
        severity="high" if streak.count >= limits.loop_attempts_high + allowance else "medium",
        signal=f"{streak.count} attempts, the last {quote(streak.label)}, {_ending(streak)}.",
        impact=IMPACT,
        action=ACTION,
        rests_on=streak.orders,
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
        rests_on=streak.orders,
    )


def _ending(streak: Streak) -> str:
    if streak.status == "failed" and streak.error:
        return f"failed the same way: {quote(streak.error, 140)}"
    if streak.status == "failed":
        return "failed the same way"
    if streak.status == "futile":
        return f"had no effect: {quote(streak.error)}"
    if streak.status == "empty":
        return "brought back nothing"
    return "brought back the same output"
