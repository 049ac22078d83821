"""`selfsense goal`."""

from typing import Annotated

import typer

from selfsense.base.console import say
from selfsense.cli.common import SessionId
from selfsense.scores.work import work_of
from selfsense.views.current import changing, require_session


def goal(
    text: Annotated[list[str] | None, typer.Argument(help="A new goal.")] = None,
    session: SessionId = None,
) -> None:
    """Show the request that selfsense takes for the goal, or set it."""
    if not text:
        say(require_session(session).facts.request.goal or "No goal yet.")
        return
    with changing(session) as current:
        current.facts.request.set_goal(" ".join(text))
        work_of(current.facts).forget_unrelated_edits()
    say(f"The goal is now: {current.facts.request.goal}")
