"""`selfsense explain`."""

from typing import Annotated

import typer

from selfsense.base.console import say
from selfsense.cli.common import SessionId, settings_for
from selfsense.engine.session import Session
from selfsense.views import checks
from selfsense.views.current import find_session


def explain(
    name: Annotated[
        str | None, typer.Argument(metavar="[CHECK|RULE]", help="A check's name or a rule's id.")
    ] = None,
    session: SessionId = None,
) -> None:
    """Say why the last message was said, and which keys tune it."""
    found = find_session(session) or Session(project=".")
    say(checks.explanation(found, name, settings_for(found.project)))
