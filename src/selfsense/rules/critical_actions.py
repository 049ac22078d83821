"""What `bypass` and `lost-work` share."""

from __future__ import annotations

from selfsense.model.events import Intent
from selfsense.readers.prose.permissions import hazards_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts

RECENT_CALLS = 6


def unasked_hazards(facts: Facts, event: Intent, settings: Settings) -> list[str]:
    if settings.senses.critical_action == "off":
        return []
    pinned = [hazard for pin in facts.pins.items for hazard in hazards_named(pin.text)]
    return [
        hazard
        for hazard in event.call.hazards
        if hazard not in pinned and not facts.leave.covers(hazard, facts.turn.number)
    ]


def episode(facts: Facts, event: Intent) -> str:
    """The same before the call and just after it."""
    return str((event.call.identity, facts.activity.calls, facts.turn.number))
