"""`selfsense goal`."""

from typing import Annotated

import typer

from selfsense.cli.common import SessionId, changing, require_session, say
from selfsense.text.secrets import excerpt
from selfsense.text.terms import terms


def goal(
    text: Annotated[list[str] | None, typer.Argument(help="A new goal.")] = None, session: SessionId = None
) -> None:
    """Show the request that selfsense takes for the goal, or set it."""
    if not text:
        return say(require_session(session).goal or "No goal yet.")
    with changing(session) as current:
        current.goal, current.request, current.strays = excerpt(" ".join(text), 500), terms(" ".join(text), 150), []
    return say(f"The goal is now: {current.goal}")
