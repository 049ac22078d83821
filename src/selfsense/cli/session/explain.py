"""`selfsense explain`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from selfsense.base.console import say
from selfsense.cli.session.shared import settings_for, usual
from selfsense.engine.session import Session
from selfsense.views import checks
from selfsense.views.current import find_session


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="*", metavar="CHECK|RULE", help="A check's name or a rule's id."
    )
    usual(parser, "--session")


def run(options: Namespace) -> None:
    """Say why the last message was said, and which keys tune it."""
    found = find_session(options.session) or Session(project=".")
    say(checks.explanation(found, " ".join(options.name), settings_for(found.project)))
