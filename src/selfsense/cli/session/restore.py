"""`selfsense restore`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from selfsense.base.console import REFUSED, say
from selfsense.cli.session.shared import flag
from selfsense.views import restore as view


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH")
    flag(parser, "--diff", "Show what would come back, and change nothing.")
    flag(parser, "--all", "List every saved version, lost or not.")
    parser.add_argument("--from", dest="version", metavar="ID", help="Bring back that version.")
    parser.add_argument("--loss", metavar="ID", help="Bring back the files that a message named.")


def run(options: Namespace) -> int:
    """Bring back uncommitted work of yours that was lost. With no path, list it."""
    answer = view.answer(options.paths, options.diff, options.all, options.version, options.loss)
    if answer.lines:
        say("\n".join(answer.lines))
    for refusal in answer.refusals:
        say(f"selfsense: {refusal}", err=True)
    return REFUSED if answer.refusals else 0
