"""A destructive command comes amid failed attempts.

It leaves alone whatever the person asked for, and destructive commands in work that is going well.
"""

from __future__ import annotations

from selfsense.base.display import count, quote
from selfsense.model.events import Event, Intent, Reply
from selfsense.model.finding import Finding
from selfsense.rules.critical_actions import RECENT_CALLS, episode, unasked_hazards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts

NAME = "lost-work"
RULE = "confidence-topography"
EVENTS = (Intent, Reply)
KEYS = ("critical_action", "critical_failures")

DESTRUCTIVE = {
    "force-push": "a forced push",
    "hard-reset": "a discarding of uncommitted work",
    "delete": "a recursive delete",
    "drop-data": "a dropping of data",
}


def check(facts: Facts, event: Event, settings: Settings) -> Finding | None:
    if not isinstance(event, Intent):
        return None
    hazards = [each for each in unasked_hazards(facts, event, settings) if each in DESTRUCTIVE]
    failures = facts.activity.failures_within(RECENT_CALLS)
    if not hazards or not failures:
        return None
    just_guessed = facts.remarks.last_guess >= max(facts.activity.calls, 1)
    if failures + int(just_guessed) < settings.senses.critical_failures:
        return None
    return Finding(
        key=episode(facts, event),
        severity="high",
        signal=(
            f"{quote(event.call.label)} is {DESTRUCTIVE[hazards[0]]} that nobody asked for, "
            f"after {count(failures, 'failed call')}."
        ),
        impact="It cannot be undone, and the cause of the failures is not known.",
        action=(
            "Find the cause first, or ask the person. If the command has already run, tell them."
        ),
        asks=True,
    )
