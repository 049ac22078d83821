"""`selfsense restore`."""

from typing import Annotated

import typer

from selfsense.base.console import REFUSED, say
from selfsense.views import restore as view


def restore(
    paths: Annotated[list[str] | None, typer.Argument(metavar="[PATH]...")] = None,
    only_diff: Annotated[
        bool, typer.Option("--diff", help="Show what would come back, and change nothing.")
    ] = False,
    everything: Annotated[
        bool, typer.Option("--all", help="List every saved version, lost or not.")
    ] = False,
    version: Annotated[
        str | None, typer.Option("--from", metavar="ID", help="Bring back that version.")
    ] = None,
) -> None:
    """Bring back uncommitted work of yours that was lost. With no path, list it."""
    answer = view.answer(paths or [], only_diff, everything, version)
    if answer.lines:
        say("\n".join(answer.lines))
    for refusal in answer.refusals:
        say(f"selfsense: {refusal}", err=True)
    if answer.refusals:
        raise typer.Exit(REFUSED)
