"""`selfsense snooze`."""

from typing import Annotated

import typer

from selfsense.base.console import say
from selfsense.cli.common import SessionId
from selfsense.views import checks
from selfsense.views.current import changing


def snooze(
    name: Annotated[
        str, typer.Argument(metavar="CHECK|RULE", help="A check's name or a rule's id.")
    ],
    off: Annotated[bool, typer.Option("--off", help="Let it speak again.")] = False,
    session: SessionId = None,
) -> None:
    """Silence one check or rule for the rest of this session. Its findings are still logged."""
    name = checks.known_name(name)
    with changing(session) as current:
        answer = checks.snooze(current, name, off)
    say(answer)
