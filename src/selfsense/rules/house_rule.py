"""An edit lands where one of the person's standing instructions forbids it.

It leaves alone a place that the person has since asked for.
"""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.model.events import Calls, Event, Prompt
from selfsense.model.finding import Finding
from selfsense.readers.terms import share, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.pins import Pin

NAME = "house-rule"
RULE = "attention-drift"
EVENTS = (Calls, Prompt)
KEYS = ()

QUOTED_RULE = 160


def check(facts: Facts, event: Event, settings: Settings) -> Finding | None:
    if not isinstance(event, Calls):
        return None
    edited = [path for call in event.calls if call.status == "ok" for path in call.edited]
    for path in edited:
        for pin in facts.pins.items:
            if _forbids(pin, path, facts):
                return _finding(pin, path)
    return None


def still_holds(finding: Finding, facts: Facts) -> bool:
    return any(map(facts.ledger.changes.has_file, finding.subjects))


def _forbids(pin: Pin, path: str, facts: Facts) -> bool:
    for name in pin.protected:
        is_older = pin.turn < facts.turn.number
        asked_since = is_older and share(terms(name), facts.request.terms) == 1
        if _is_inside(path, name) and not asked_since:
            return True
    return False


def _is_inside(path: str, name: str) -> bool:
    place = f"/{path.lower()}/"
    is_extension = name.startswith(".") and place.endswith(f"{name}/")
    return f"/{name}/" in place or f"/{name}." in place or is_extension


def _finding(pin: Pin, path: str) -> Finding:
    return Finding(
        key=f"pin {pin.turn} {pin.protected}",
        severity="medium",
        signal=f"You edited {quote(path)}, but the person said {quote(pin.text, QUOTED_RULE)}.",
        impact="The edit goes against a standing instruction.",
        action="Undo the edit, or ask the person whether the instruction still holds.",
        lasts=True,
        subjects=[path],
    )
