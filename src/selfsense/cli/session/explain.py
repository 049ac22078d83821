"""`selfsense explain`."""

from __future__ import annotations

from argparse import Namespace

from selfsense.base.console import say
from selfsense.cli.session.shared import (
    SESSION,
    command,
    option,
    settings_for,
)
from selfsense.engine.session import Session
from selfsense.views import checks
from selfsense.views.current import find_session


@command(
    "explain",
    option("name", "A check's name or a rule's id.", nargs="*", metavar="CHECK|RULE"),
    SESSION,
)
def run(options: Namespace) -> None:
    """Say why the last message was said, and which keys tune it."""
    found = find_session(options.session) or Session(project=".")
    say(checks.explanation(found, " ".join(options.name), settings_for(found.project)))
