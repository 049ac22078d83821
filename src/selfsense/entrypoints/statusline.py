"""One line for Claude Code's status line: context used, status, and the active state."""

from __future__ import annotations

import os
import sys

from selfsense.config.load import load
from selfsense.engine import index
from selfsense.engine.rules import TITLES
from selfsense.engine.session import Session
from selfsense.engine.window import used_share, working_window
from selfsense.hosts.claude_code import environment, records
from selfsense.hosts.fields import mapping, number, string
from selfsense.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

GREEN, YELLOW, RED = "32", "33", "31"


def run(payload: dict[str, Any], data: bytes) -> str:
    theirs = _their_line(data)
    try:
        session = sessions.read(sessions.Snapshot(string(payload.get("session_id"))).path)
    except (OSError, ValueError, sessions.NewerFormat):
        session = Session()
    context = mapping(payload.get("context_window"))
    if tokens := records.tokens_in_context({"usage": context.get("current_usage")}):
        session.tokens, session.measured = tokens, True
    session.host_window = session.host_window or min(
        number(context.get("context_window_size")), records.LARGEST_WORKING
    )
    parts = [theirs] if theirs else []
    if settings := load(session.project or environment.project(payload))[0]:
        used, limits = used_share(session, settings), settings.states
        unsure = session.tokens and (not session.measured or working_window(session, settings)[1] == "assumed")
        colour = RED if used >= limits.fatigue_high else YELLOW if used >= limits.fatigue_low else GREEN
        parts.append(_paint(f"ctx {'~' * bool(unsure)}{used:.0%}", colour))
    if status := index.status(index.overall(index.latest_scores(session))):
        parts.append(_paint(status, {"HEALTHY": GREEN, "CAUTION": YELLOW}.get(status, RED)))
    for worst in session.unresolved()[:1]:
        parts.append(_paint(f"⚠ {TITLES[worst['rule']]}", RED if worst["severity"] == "high" else YELLOW))
    return " · ".join(parts)


def _their_line(data: bytes) -> str:
    """With `--after COMMAND`, the output of the status line that the user already had."""
    if sys.argv[2:3] != ["--after"] or len(sys.argv) < 4:
        return ""
    import subprocess

    done = subprocess.run(sys.argv[3], shell=True, input=data, capture_output=True)
    return done.stdout.decode("utf-8", "replace").rstrip("\n")


def _paint(text: str, colour: str) -> str:
    return text if os.environ.get("NO_COLOR") else f"\x1b[{colour}m{text}\x1b[0m"
