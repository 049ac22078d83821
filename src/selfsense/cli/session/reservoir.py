"""`selfsense reservoir` and `selfsense reservoir tune`."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

from selfsense.base.console import say, say_json
from selfsense.base.repository import repository_root
from selfsense.cli.session.shared import flag, settings_for, usual
from selfsense.reservoir import reading, wording

NOT_OPTED_IN = (
    "The reservoir is opt-in, and is off here. "
    "`selfsense init --reservoir` adds its block to HARNESS.md."
)


def arguments(parser: ArgumentParser) -> None:
    usual(parser, "--json", "--exit-zero")
    flag(parser, "--plain", "Print plain text, and not Markdown.")
    parser.set_defaults(has_subcommands=True)
    commands = parser.add_subparsers(dest="command")
    tune = commands.add_parser("tune", help="Change the reservoir's block in HARNESS.md.")
    tune.add_argument("pairs", nargs="*", metavar="KEY=VALUE")
    usual(tune, "--dry-run", "--user", "--yes")


def run(options: Namespace) -> None:
    """Read the cognitive reservoir: your own git activity against your own thresholds."""
    if options.command:
        from selfsense.cli import tuning

        tuning.tune(options.pairs, options.dry_run, options.user, options.yes)
        return
    limits = settings_for(".").reservoir
    taken = reading.take(repository_root("."), limits) if limits.enabled else None
    if options.json:
        say_json(_fields(taken) if taken else {"opted_in": False})
    else:
        say(wording.report(taken, options.plain) if taken else NOT_OPTED_IN)


def _fields(taken: reading.Reading) -> dict[str, Any]:
    return {
        "opted_in": True,
        "taken": taken.taken.isoformat(timespec="minutes"),
        "window_hours": taken.window_hours,
        "chronotype": taken.chronotype,
        "proxies": {
            "span_minutes": asdict(taken.span),
            "decision_volume": asdict(taken.decisions),
            "context_switches": asdict(taken.switches),
            "hour": asdict(taken.hour),
        },
        "crossed": bool(taken.crossed),
        "inferred_risk": wording.inferred_risk(taken),
        "recommendation": wording.recommendation(taken),
        "unavailable": taken.unavailable or None,
    }
