"""`selfsense check`."""

from __future__ import annotations

from argparse import Namespace
from typing import Any

from selfsense.base.console import say, say_json
from selfsense.commands.current import find_session
from selfsense.commands.options import EXIT_ZERO, JSON, SESSION, command, settings_for
from selfsense.config.settings import STATES, is_on
from selfsense.engine import messages
from selfsense.engine.session import Session, open_and_noted, open_findings
from selfsense.ledger.finding import TITLES, Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings

NO_SESSION = "No session has been seen in this project. `selfsense doctor` checks the hooks."
EXIT_CODES = {"medium": 1, "high": 2}
DETAILS = ("check", "severity", "signal", "impact", "action")


@command("check", JSON, SESSION, EXIT_ZERO)
def run(options: Namespace) -> int:
    """Show the six states, and all that is open. Exits 1 for a medium finding, 2 for a high one."""
    found = find_session(options.session)
    settings = settings_for(found.project if found else ".")
    summary = describe(found or Session(), settings)
    if options.json:
        say_json(summary)
    elif found is None:
        say(NO_SESSION)
    else:
        _show(found, summary, settings)
    return max((EXIT_CODES[each["severity"]] for each in summary["open"]), default=0)


def _show(session: Session, summary: dict[str, Any], settings: Settings) -> None:
    use = session.facts.context.describe(settings)
    say(f"Session {session.id}: {summary['tool_calls']} tool calls. {use}")
    say(listing(summary))
    for finding in open_findings(session):
        say(f"\n{messages.in_full(finding)}")


def describe(session: Session, settings: Settings) -> dict[str, Any]:
    context = session.facts.context
    size, source = context.window(settings)
    return {
        "session": session.id or None,
        "tool_calls": session.facts.activity.calls,
        "context": {
            "tokens": context.tokens,
            "estimated": not context.measured,
            "used": round(context.used_share(settings), 3),
            "window": size,
            "window_source": source,
        },
        "states": [_state(rule, session, settings) for rule in STATES],
        "open": [{"rule": each.rule, **_details(each)} for each in open_findings(session)],
    }


def _state(rule: str, session: Session, settings: Settings) -> dict[str, Any]:
    worst = next((each for each in open_and_noted(session) if each.rule == rule), None)
    return {"rule": rule, "name": TITLES[rule], "enabled": is_on(rule, settings), **_details(worst)}


def _details(finding: Finding | None) -> dict[str, Any]:
    return {name: getattr(finding, name, None) for name in DETAILS}


def listing(summary: dict[str, Any]) -> str:
    return "\n".join(map(_line, summary["states"]))


def _line(state: dict[str, Any]) -> str:
    level = state["severity"] or ("ok" if state["enabled"] else "off")
    note = state["signal"] if level == "low" else ""
    return f"  {state['name']:23}{level:8}{note}".rstrip()
