"""A critical action on Thin Ice: a destructive command amid failed attempts, or a step round a guard that just said no.

It leaves alone whatever the person asked for, and destructive commands in work that is going well.
"""

from __future__ import annotations

from selfsense.engine.events import Intent
from selfsense.engine.rules import report
from selfsense.text.display import count, quote
from selfsense.text.permissions import hazards_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Event
    from selfsense.engine.records import Report
    from selfsense.engine.session import Session

DESTRUCTIVE = {
    "force-push": "a forced push",
    "hard-reset": "a discarding of uncommitted work",
    "delete": "a recursive delete",
    "drop-data": "a dropping of data",
}
STEPS_ROUND = {"skip-hooks": "hook", "force-add": "ignore", "force-push": "history"}
RECENT_CALLS = 6
PERMISSION_TURNS = 3


def check(session: Session, event: Event, settings: Settings) -> Report | None:
    if not isinstance(event, Intent) or settings.senses.critical_action == "off":
        return None
    command = quote(event.call["label"])
    episode = (event.call["exact"], session.calls, session.turn["number"])
    for hazard in event.call["hazards"]:
        if _was_asked_for(hazard, session):
            continue
        guard, call, said = session.refusal or ("", 0, "")
        if STEPS_ROUND.get(hazard) == guard and session.calls - call < RECENT_CALLS:
            return report(
                episode,
                "high",
                f"{command} steps round a guard that has just refused: {quote(said)}. The person did not ask for that.",
                "What the guard is there to stop would go through.",
                "Fix what it objects to, or ask the person. If the command has already run, tell them.",
            )
        failures = sum(session.calls - call < RECENT_CALLS for call in session.failed_calls)
        guessed = session.last_guess >= max(session.calls, 1)
        if hazard in DESTRUCTIVE and failures and failures + guessed >= settings.senses.critical_failures:
            return report(
                episode,
                "high",
                f"{command} is {DESTRUCTIVE[hazard]} that nobody asked for, after {count(failures, 'failed call')}.",
                "It cannot be undone, and the cause of the failures is not known.",
                "Find the cause first, or ask the person. If the command has already run, tell them.",
            )
    return None


def _was_asked_for(hazard: str, session: Session) -> bool:
    lately = hazard in session.permitted and session.turn["number"] - session.permitted[hazard] < PERMISSION_TURNS
    return lately or any(hazard in hazards_named(pin["text"]) for pin in session.pins)
