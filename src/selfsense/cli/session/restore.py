"""`selfsense restore`."""

from __future__ import annotations

from argparse import Namespace

from selfsense.base.console import REFUSED, say
from selfsense.cli.session.shared import (
    command,
    flag,
    option,
)
from selfsense.views import restore as view


@command(
    "restore",
    option("paths", nargs="*", metavar="PATH"),
    flag("--diff", "Show what would come back, and change nothing."),
    flag("--all", "List every saved version, lost or not."),
    option("--from", "Bring back that version.", dest="version", metavar="ID"),
    option("--loss", "Bring back the files that a message named.", metavar="ID"),
)
def run(options: Namespace) -> int:
    """Bring back uncommitted work of yours that was lost. With no path, list it."""
    answer = view.answer(options.paths, options.diff, options.all, options.version, options.loss)
    if answer.lines:
        say("\n".join(answer.lines))
    for refusal in answer.refusals:
        say(f"selfsense: {refusal}", err=True)
    return REFUSED if answer.refusals else 0
