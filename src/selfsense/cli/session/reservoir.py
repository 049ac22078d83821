"""`selfsense reservoir` and `selfsense reservoir tune`."""

from argparse import Namespace
from dataclasses import asdict
from typing import Any

from selfsense.base.console import say, say_json
from selfsense.base.repository import repository_root
from selfsense.cli import tuning  # noqa: F401
from selfsense.cli.session.shared import EXIT_ZERO, JSON, command, flag, settings_for
from selfsense.reservoir import reading, wording

NOT_OPTED_IN = (
    "The reservoir is opt-in, and is off here. "
    "`selfsense init --reservoir` adds its block to HARNESS.md."
)


@command("reservoir", flag("--plain", "Print plain text, and not Markdown."), JSON, EXIT_ZERO)
def run(options: Namespace) -> None:
    """Read the cognitive reservoir: your own git activity against your own thresholds."""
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
