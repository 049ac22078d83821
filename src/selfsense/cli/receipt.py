"""`selfsense receipt`."""

import os
from typing import Annotated

import typer

from selfsense.base.console import refuse, say, say_json
from selfsense.base.repository import current_branch
from selfsense.cli.common import AsJson, ExitZero, SessionId
from selfsense.views import gate, receipt_text


def receipt(
    as_json: AsJson = False,
    as_markdown: Annotated[
        bool, typer.Option("--markdown", help="Print Markdown, for a pull request.")
    ] = False,
    require: Annotated[
        str | None,
        typer.Option(
            metavar="tests,lint", help="Fail unless these passed on the files as they are now."
        ),
    ] = None,
    every_session: Annotated[
        bool, typer.Option("--all", help="Cover every session of this project on this branch.")
    ] = False,
    session: SessionId = None,
    exit_zero: ExitZero = False,
) -> None:
    """Show what the session changed and ran. Exits 1 if a serious finding is open."""
    if as_json and as_markdown:
        refuse("give --json or --markdown, not both.")
    required = gate.required_in(require)
    if every_session:
        data = gate.of_branch(current_branch("."), _branch_created(), required)
    else:
        data = gate.of_session(session, required)
    if as_json:
        say_json(data)
    else:
        say(receipt_text.as_markdown(data) if as_markdown else receipt_text.as_text(data))
    if not data["ok"] and not exit_zero:
        raise typer.Exit(1)


def _branch_created() -> float:
    """An earlier branch may have had the same name. 0 if its reflog does not go back so far."""
    os.environ["GIT_PYTHON_REFRESH"] = "quiet"  # or importing it fails where there is no git
    import git

    try:
        first = git.Repo(".", search_parent_directories=True).active_branch.log()[0]
    except (git.GitError, TypeError, ValueError, IndexError, OSError):
        return 0.0
    return float(first.time[0]) if first.message.startswith("branch: Created") else 0.0
