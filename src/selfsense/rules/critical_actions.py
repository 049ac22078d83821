"""What `bypass` and `lost-work` share."""

from __future__ import annotations

from selfsense.model.events import Intent
from selfsense.readers.prose.permissions import hazards_prescribed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts

RECENT_CALLS = 6
# The person asks for both in the same words.
SAME_LEAVE_AS = {"discard": "hard-reset", "drop-commits": "delete"}


def unasked_hazards(facts: Facts, event: Intent, settings: Settings) -> list[str]:
    if settings.senses.critical_action == "off":
        return []
    return [hazard for hazard in event.call.hazards if not _has_leave(hazard, facts)]


def _has_leave(hazard: str, facts: Facts) -> bool:
    if facts.leave.covers(SAME_LEAVE_AS.get(hazard, hazard), facts.turn.number):
        return True
    is_pinned = any(hazard in hazards_prescribed(pin.text) for pin in facts.pins.items)
    return is_pinned or hazard in facts.skills.prescribed or facts.house_rules.prescribes(hazard)


def episode(facts: Facts, event: Intent) -> str:
    """The same before the call and just after it."""
    return str((event.call.identity, facts.activity.calls, facts.turn.number))
