"""`selfsense snooze`."""

from __future__ import annotations

from argparse import Namespace

from selfsense.base.console import say
from selfsense.cli.session.shared import (
    SESSION,
    command,
    flag,
    option,
)
from selfsense.views import checks
from selfsense.views.current import changing


@command(
    "snooze",
    option("name", "A check's name or a rule's id.", nargs="+", metavar="CHECK|RULE"),
    flag("--off", "Let it speak again."),
    SESSION,
)
def run(options: Namespace) -> None:
    """Silence one check or rule for the rest of this session. Its findings are still logged."""
    name = checks.known_name(" ".join(options.name))
    with changing(options.session) as current:
        answer = checks.snooze(current, name, options.off)
    say(answer)
