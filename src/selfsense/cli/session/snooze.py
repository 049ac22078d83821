"""`selfsense snooze`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from selfsense.base.console import say
from selfsense.cli.session.shared import flag, usual
from selfsense.views import checks
from selfsense.views.current import changing


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="+", metavar="CHECK|RULE", help="A check's name or a rule's id."
    )
    flag(parser, "--off", "Let it speak again.")
    usual(parser, "--session")


def run(options: Namespace) -> None:
    """Silence one check or rule for the rest of this session. Its findings are still logged."""
    name = checks.known_name(" ".join(options.name))
    with changing(options.session) as current:
        answer = checks.snooze(current, name, options.off)
    say(answer)
