"""`selfsense snooze`."""

from typing import Annotated

import typer

from selfsense.base.console import say
from selfsense.cli.common import SessionId, changing
from selfsense.cli.names import checks_under, known_name


def snooze(
    name: Annotated[
        str, typer.Argument(metavar="CHECK|RULE", help="A check's name or a rule's id.")
    ],
    off: Annotated[bool, typer.Option("--off", help="Let it speak again.")] = False,
    session: SessionId = None,
) -> None:
    """Silence one check or rule for the rest of this session. Its findings are still logged."""
    name = known_name(name)
    checks = checks_under(name)
    with changing(session) as current:
        if off:
            current.snoozed = _without(current.snoozed, checks)
        elif name not in current.snoozed:
            current.snoozed.append(name)
    subject = name if checks == [name] else f"{name} ({', '.join(checks)})"
    if off:
        say(f"{subject} may speak again.")
    else:
        say(f"{subject} is snoozed for this session. Undo that with --off.")


def _without(snoozed: list[str], checks: list[str]) -> list[str]:
    """A snoozed rule that loses one check goes on as its other checks."""
    kept = []
    for name in snoozed:
        others = [check for check in checks_under(name) if check not in checks]
        kept += [name] if others == checks_under(name) else others
    return kept
