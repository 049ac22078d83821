"""`selfsense annotate`."""

from __future__ import annotations

from argparse import Namespace

from selfsense.base.console import say
from selfsense.cli.session.shared import (
    SESSION,
    command,
    option,
)
from selfsense.views.current import changing


@command("annotate", option("switch", nargs="?", choices=("on", "off"), default="on"), SESSION)
def run(options: Namespace) -> None:
    """Show the five scores after each reply in this session, or stop."""
    with changing(options.session) as current:
        current.annotate = options.switch == "on"
    say(f"Annotations are {options.switch} for this session.")
