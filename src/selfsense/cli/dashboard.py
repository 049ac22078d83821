"""`selfsense dashboard`."""

from typing import Any

from selfsense.base.console import say, say_json
from selfsense.cli import check
from selfsense.cli.common import AsJson, SessionId, find_session, settings_for
from selfsense.engine.messages import figure
from selfsense.engine.session import Session
from selfsense.facts.senses.index import NAMES
from selfsense.model.finding import TITLES
from selfsense.views.scan import summary

WIDTH = 45


def dashboard(as_json: AsJson = False, session: SessionId = None) -> None:
    """Show the five senses and the six states of the current session."""
    found = find_session(session)
    settings = settings_for(found.project if found else ".")
    both = check.describe(found or Session(), settings) | summary(found or Session(), settings)
    if as_json:
        say_json(both)
    else:
        say(
            f"{box(both)}\n\nCognitive states\n{check.listing(both)}" if found else check.NO_SESSION
        )


def box(senses: dict[str, Any]) -> str:
    bars = [
        f"{NAMES[name]:24}{_bar(score)}  {figure(score)}"
        for name, score in senses["scores"].items()
    ]
    alerts = [f"{TITLES[alert['rule']]} ({alert['severity']})" for alert in senses["alerts"]] or [
        "None"
    ]
    totals = [
        f"Overall Proprioceptive Index:     {figure(senses['index'])}",
        f"Status: {senses['status'] or 'UNKNOWN'}",
        *(f"{'Alerts:' * (n == 0):8}{alert}" for n, alert in enumerate(alerts)),
    ]
    rule = "─" * WIDTH
    parts = [
        "\n".join(f"│ {line:{WIDTH - 1}}│" for line in part)
        for part in (["        PROPRIOCEPTION DASHBOARD"], bars, totals)
    ]
    details = [f"{TITLES[alert['rule']]}: {alert['signal']}" for alert in senses["alerts"]]
    shape = [
        f"Arc: {senses['arc']}. Quality: {senses['trend'] or 'too early for a trend'}."
    ] * bool(senses["arc"])
    return "\n".join([f"┌{rule}┐", f"\n├{rule}┤\n".join(parts), f"└{rule}┘", *shape, *details])


def _bar(score: float | None) -> str:
    return " " * 10 if score is None else ("█" * round(score * 10)).ljust(10, "░")
