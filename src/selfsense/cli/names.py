"""A check's name or a rule's id, as the person typed it."""

from selfsense.base.console import refuse
from selfsense.model.finding import TITLES
from selfsense.rules.table import all_checks


def known_name(written: str) -> str:
    name = "-".join(written.lower().replace("_", " ").split())
    if name not in all_checks() and name not in TITLES:
        refuse(f"{written!r} is no check or rule. {choices()}")
    return name


def checks_under(name: str) -> list[str]:
    """The check of that name, or all those of that rule."""
    return [check.NAME for check in all_checks().values() if name in (check.NAME, check.RULE)]


def choices() -> str:
    return f"The checks: {', '.join(sorted(all_checks()))}."
