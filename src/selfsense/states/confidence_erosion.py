"""A retry loop: attempts at one thing keep ending the same way, with no progress between.

It leaves alone failures that change, calls that fail together in one batch, rejections, and patient waiting.
"""

from __future__ import annotations

from selfsense.engine.rules import RANK, report
from selfsense.text.display import quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Event
    from selfsense.engine.records import Report, Streak
    from selfsense.engine.session import Session

IMPACT = "More variations of this approach are likely to end the same way."
ACTION = (
    "Step back. Name what these attempts have in common, then try a different approach. "
    "If that fails too, tell the person what blocks you."
)


def check(session: Session, event: Event, settings: Settings) -> Report | None:
    loops = [found for streak in reversed(session.streaks) if (found := _loop(streak, settings))]
    if loops:
        # The streak that was just added to comes first, so that an old one cannot hide it.
        return loops[0] if session.streaks[-1]["count"] > 2 else max(loops, key=lambda loop: RANK[loop["severity"]])
    if session.failed_in_a_row >= settings.states.consecutive_failures:
        signal = f"{session.failed_in_a_row} calls in a row have failed."
        return report(f"row {session.turn['number']}", "low", signal, IMPACT, ACTION)
    if session.retries >= 2:
        signal = f"The agent has said {session.retries} times that it will try again."
        return report(f"words {session.turn['number']}", "low", signal, IMPACT, ACTION)
    return None


def _loop(streak: Streak, settings: Settings) -> Report | None:
    limits, tries = settings.states, streak["count"]
    if streak["polling"]:
        if tries < limits.poll_attempts:
            return None
        return report(
            streak["first"],
            "high" if tries >= 2 * limits.poll_attempts else "medium",
            f"{quote(streak['label'])} was polled {tries} times, seconds apart, with nothing new.",
            "Each poll spends a turn and context, and speeds nothing up.",
            "Wait longer between checks, or do other work meanwhile. If it should have finished, find out why not.",
        )
    if tries < limits.loop_attempts:
        return None
    if streak["status"] == "failed":
        ending = "failed the same way" + (f": {quote(streak['error'], 140)}" if streak["error"] else "")
    elif streak["status"] == "futile":
        ending = f"had no effect: {quote(streak['error'])}"
    else:
        ending = "brought back nothing" if streak["status"] == "empty" else "brought back the same output"
    signal = f"{tries} attempts, the last {quote(streak['label'])}, {ending}."
    return report(streak["first"], "high" if tries >= limits.loop_attempts_high else "medium", signal, IMPACT, ACTION)
