"""`selfsense annotate`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from selfsense.base.console import say
from selfsense.cli.session.shared import usual
from selfsense.views.current import changing


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("switch", nargs="?", choices=("on", "off"), default="on")
    usual(parser, "--session")


def run(options: Namespace) -> None:
    """Show the five scores after each reply in this session, or stop."""
    with changing(options.session) as current:
        current.annotate = options.switch == "on"
    say(f"Annotations are {options.switch} for this session.")
