"""The check `dead-end`."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.facts.dead_ends import DeadEnds
from selfsense.model.events import Calls
from selfsense.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.dead_ends import DeadEnd
    from selfsense.facts.known import Facts


def dead_end(facts: Facts, event: Calls, settings: Settings) -> Finding | None:
    """A command that is known not to work fails again, and we know what did work."""
    for failure in reversed(DeadEnds.of(facts).candidates):
        for known in DeadEnds.of(facts).known:
            if known.missing.is_same(failure.missing) and known.call < failure.call:
                return _finding(failure, known, facts.context.compactions)
    return None


def _finding(failure: DeadEnd, known: DeadEnd, compactions: int) -> Finding:
    return Finding(
        key=str((known.missing.word, compactions)),
        severity="medium",
        signal=(
            f"{quote(failure.failed)} failed as it did earlier ({quote(failure.error)}). "
            f"What worked then: {quote(known.worked, 140)}."
        ),
        impact="Calls go on finding out what this session already knew.",
        action="Use the form that worked, and note it in memory.",
        rests_on=known.orders + failure.orders,
    )
