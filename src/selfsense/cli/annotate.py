"""`selfsense annotate`."""

from enum import Enum
from typing import Annotated

import typer

from selfsense.base.console import say
from selfsense.cli.common import SessionId
from selfsense.views.current import changing


class Switch(str, Enum):
    on = "on"
    off = "off"


def annotate(
    switch: Annotated[Switch, typer.Argument()] = Switch.on, session: SessionId = None
) -> None:
    """Show the five scores after each reply in this session, or stop."""
    with changing(session) as current:
        current.annotate = switch is Switch.on
    say(f"Annotations are {switch.value} for this session.")
