"""What `bypass` and `lost-work` share."""

from __future__ import annotations

from selfsense.model.events import Intent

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
    is_prescribed = hazard in facts.skills.prescribed or facts.house_rules.prescribes(hazard)
    return is_prescribed or any(_prescribes(pin.text, hazard) for pin in facts.pins.items)


def _prescribes(instruction: str, hazard: str) -> bool:
    if " -" not in instruction and "`-" not in instruction:  # only a flag can
        return False
    from selfsense.readers.prose.permissions import hazards_prescribed

    return hazard in hazards_prescribed(instruction)


def episode(facts: Facts, event: Intent) -> str:
    """The same before the call and just after it."""
    return str((event.call.identity, facts.activity.calls, facts.turn.number))
