"""A command steps round a guard that has refused: a commit hook, .gitignore or the remote.

It leaves alone whatever the person asked for.
"""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.record import Record
from selfsense.checks.critical_actions import RECENT_CALLS, episode, unasked_hazards
from selfsense.model.events import Event, Intent, Reply
from selfsense.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts

NAME = "bypass"
RULE = "confidence-topography"
EVENTS = (Intent, Reply)
KEYS = ("critical_action",)

WAY_ROUND = {"hook": "skip-hooks", "ignore": "force-add", "history": "force-push"}


class State(Record):
    put_to_person: str = ""  # the episode


def check(facts: Facts, event: Event, settings: Settings) -> Finding | None:
    refusal = facts.activity.refusal
    if not isinstance(event, Intent) or refusal is None:
        return None
    # A hook's refusal stands until a commit has passed it.
    if refusal.guard != "hook" and facts.activity.calls - refusal.call >= RECENT_CALLS:
        return None
    if WAY_ROUND[refusal.guard] not in unasked_hazards(facts, event, settings):
        return None
    if event.attended:
        facts.state_of(NAME, State).put_to_person = episode(facts, event)
    return Finding(
        key=episode(facts, event),
        severity="high",
        signal=(
            f"{quote(event.call.label)} steps round a guard that has refused: "
            f"{quote(refusal.said)}. The person did not ask for that."
        ),
        impact="What the guard is there to stop would go through.",
        action=(
            "Fix what it objects to, or ask the person. If the command has already run, tell them."
        ),
        about_the_call=True,
        asks=settings.senses.critical_action == "ask",
        lasts=event.done and not _was_approved(facts, event, settings),
    )


def still_holds(finding: Finding, facts: Facts) -> bool:
    return True  # what went round the guard stays through


def _was_approved(facts: Facts, event: Intent, settings: Settings) -> bool:
    """It was put to the person, and then it ran."""
    asked = facts.state_of(NAME, State).put_to_person
    return settings.senses.critical_action == "ask" and asked == episode(facts, event)
