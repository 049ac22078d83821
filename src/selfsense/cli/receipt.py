"""`selfsense receipt`."""

from typing import Annotated

import typer

from selfsense.base.console import refuse, say, say_json
from selfsense.cli.common import AsJson, ExitZero, SessionId
from selfsense.views import receipt as view
from selfsense.views.current import require_session


def receipt(
    as_json: AsJson = False,
    as_markdown: Annotated[
        bool, typer.Option("--markdown", help="Print Markdown, for a pull request.")
    ] = False,
    session: SessionId = None,
    exit_zero: ExitZero = False,
) -> None:
    """Show what the session changed and ran. Exits 1 if a serious finding is unresolved."""
    if as_json and as_markdown:
        refuse("give --json or --markdown, not both.")
    data = view.receipt(require_session(session))
    if as_json:
        say_json(data)
    elif as_markdown:
        say(view.as_markdown(data))
    else:
        say(view.as_text(data))
    if not data["ok"] and not exit_zero:
        raise typer.Exit(1)
