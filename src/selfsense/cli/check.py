"""`selfsense check`."""

from typing import Any

import typer

from selfsense.cli.common import AsJson, ExitZero, SessionId, find_session, say, say_json, settings_for
from selfsense.config.schema import Settings
from selfsense.engine import messages
from selfsense.engine.rules import RANK, STATES, is_on
from selfsense.engine.session import Session
from selfsense.engine.window import describe_use, used_share, working_window

NO_SESSION = "No session has been seen in this project. `selfsense doctor` checks the hooks."


def check(as_json: AsJson = False, session: SessionId = None, exit_zero: ExitZero = False) -> None:
    """Show the six states of the current session. Exits 1 for a medium finding, 2 for a high one."""
    found = find_session(session)
    settings = settings_for(found.project if found else ".")
    summary = describe(found or Session(), settings)
    if as_json:
        say_json(summary)
    elif found is None:
        say(NO_SESSION)
    else:
        say(f"Session {found.id}: {found.calls} tool calls. {describe_use(found, settings)}\n{listing(summary)}")
        for finding in found.unresolved():
            if finding["rule"] in STATES:
                say(f"\n{messages.report_form(finding, finding['signal'])}")
    worst = max(RANK.get(state["severity"], 1) for state in summary["states"])
    raise typer.Exit(0 if exit_zero else worst - 1)


def describe(session: Session, settings: Settings) -> dict[str, Any]:
    states = []
    for rule, name in STATES.items():
        findings = [finding for finding in session.active.values() if finding["rule"] == rule]
        worst: Any = max(findings, key=lambda finding: RANK[finding["severity"]], default=None) or {}
        details = {key: worst.get(key) for key in ("severity", "signal", "impact", "action")}
        states.append({"rule": rule, "name": name, "enabled": is_on(rule, settings), **details})
    size, source = working_window(session, settings)
    use = {"tokens": session.tokens, "estimated": not session.measured, "used": round(used_share(session, settings), 3)}
    context = {**use, "window": size, "window_source": source}
    return {"session": session.id or None, "tool_calls": session.calls, "context": context, "states": states}


def listing(summary: dict[str, Any]) -> str:
    lines = []
    for state in summary["states"]:
        level = state["severity"] or ("ok" if state["enabled"] else "off")
        lines.append(f"  {state['name']:23}{level:8}{state['signal'] if level == 'low' else ''}".rstrip())
    return "\n".join(lines)
