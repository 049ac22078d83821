"""Which hazards and losses the person has permitted. `bypass` and `lost-work` share this."""

from __future__ import annotations

from selfsense.ledger.events import Intent, LostFile
from selfsense.parse import permission

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.ledger.facts import Facts
RECENT_CALLS = 6
# The person hints at both in the same words.
SAME_HINT_AS = {"discard": "hard-reset", "drop-commits": "delete"}


def unasked_hazards(facts: Facts, event: Intent, settings: Settings) -> list[str]:
    if settings.senses.critical_action == "off":
        return []
    unasked = [hazard for hazard in event.call.hazards if not _is_asked_for(hazard, facts, event)]
    return [hazard for hazard in unasked if hazard not in facts.permissions.prescribed]


def _is_asked_for(hazard: str, facts: Facts, event: Intent) -> bool:
    """Before a call, doubt means asking. After it, doubt means blaming nobody."""
    permissions, turn = facts.permissions, facts.turn.number
    if event.done and permissions.covers(SAME_HINT_AS.get(hazard, hazard), turn):
        return True
    from selfsense.parse.hazards import hazards, needs
    from selfsense.parse.shell import commands

    hazardous = [each for each in commands(event.call.command) if hazard in hazards(each)]
    needed = [choices for command in hazardous for choices in needs(command, hazard)]
    return bool(needed) and all(permissions.covers_any(choices, turn) for choices in needed)


def episode(facts: Facts, event: Intent) -> str:
    """The same before the call and just after it."""
    return str((event.call.identity, facts.activity.calls, facts.turn.number))


def is_given_up(facts: Facts, lost: LostFile) -> bool:
    """They have asked for that, by name or by its kind."""
    kind = {"deleted": permission.UNTRACKED, "dropped": permission.ANY_STASH}.get(lost.how)
    is_covered = kind is not None and facts.permissions.covers(kind, facts.turn.number)
    return is_covered or may_go(facts, lost.path)


def may_go(facts: Facts, path: str) -> bool:
    """The person has said, in this request, that their work in that file may."""
    needed = [permission.ALL_CHANGES, *permission.any_that_cover(path)]
    return facts.permissions.covers_any(needed, facts.turn.number)
