"""`selfsense dashboard`."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from selfsense.base.console import say, say_json
from selfsense.cli.session import check
from selfsense.cli.session.shared import (
    JSON,
    SESSION,
    command,
    settings_for,
)
from selfsense.engine.messages import figure
from selfsense.engine.session import Session
from selfsense.ledger.finding import TITLES
from selfsense.senses.index import NAMES
from selfsense.views.current import find_session
from selfsense.views.senses import summary

# In characters.
WIDTH = 45
NAME_WIDTH = 24
BAR_WIDTH = 10
TITLE = "        PROPRIOCEPTION DASHBOARD"


@command("dashboard", JSON, SESSION)
def run(options: Namespace) -> None:
    """Show the five senses and the six states of the current session."""
    found = find_session(options.session)
    settings = settings_for(found.project if found else ".")
    shown = found or Session()
    fields = check.describe(shown, settings) | summary(shown, settings)
    if options.json:
        say_json(fields)
    elif found:
        say(f"{box(fields)}\n\nCognitive states\n{check.listing(fields)}")
    else:
        say(check.NO_SESSION)


def box(senses: dict[str, Any]) -> str:
    bars = [_score_line(name, score) for name, score in senses["scores"].items()]
    totals = [
        f"Overall Proprioceptive Index:     {figure(senses['index'])}",
        f"Status: {senses['status'] or 'UNKNOWN'}",
        *_alert_lines(senses["alerts"]),
    ]
    rule = "─" * WIDTH
    lines = [
        f"┌{rule}┐",
        _framed(TITLE),
        f"├{rule}┤",
        *map(_framed, bars),
        f"├{rule}┤",
        *map(_framed, totals),
        f"└{rule}┘",
    ]
    if senses["arc"]:
        trend = senses["trend"] or "too early for a trend"
        lines.append(f"Arc: {senses['arc']}. Quality: {trend}.")
    lines += [f"{alert['check']}: {alert['signal']}" for alert in senses["alerts"]]
    return "\n".join(lines)


def _framed(line: str) -> str:
    return "│" + f" {line}".ljust(WIDTH) + "│"


def _score_line(name: str, score: float | None) -> str:
    return f"{NAMES[name]:{NAME_WIDTH}}{_bar(score)}  {figure(score)}"


def _bar(score: float | None) -> str:
    if score is None:
        return " " * BAR_WIDTH
    filled = "█" * round(score * BAR_WIDTH)
    return filled.ljust(BAR_WIDTH, "░")


def _alert_lines(alerts: list[dict[str, Any]]) -> list[str]:
    label = "Alerts: "
    if not alerts:
        return [f"{label}None"]
    first, *rest = [f"{TITLES[alert['rule']]} ({alert['severity']})" for alert in alerts]
    indent = " " * len(label)
    return [label + first, *(indent + alert for alert in rest)]
