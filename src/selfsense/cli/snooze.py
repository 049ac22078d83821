"""`selfsense snooze`."""

from typing import Annotated

import typer

from selfsense.base.console import say
from selfsense.cli.common import SessionId, changing, known_rule


def snooze(
    rule: Annotated[str, typer.Argument(help="A rule's id.")],
    off: Annotated[bool, typer.Option("--off", help="Let it speak again.")] = False,
    session: SessionId = None,
) -> None:
    """Silence one rule for the rest of this session. Its findings are still logged."""
    rule = known_rule(rule)
    with changing(session) as current:
        current.snoozed = [other for other in current.snoozed if other != rule] + [rule] * (not off)
    say(
        f"{rule} may speak again."
        if off
        else f"{rule} is snoozed for this session. Undo that with --off."
    )
