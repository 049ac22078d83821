"""`selfsense wip`."""

from __future__ import annotations

import time
from argparse import Namespace
from typing import Any

from selfsense.base.console import say, say_json
from selfsense.base.display import age, printable
from selfsense.commands.options import EXIT_ZERO, JSON, command, settings_for
from selfsense.engine.session import Session
from selfsense.engine.session_start import against_limit, sessions_in_progress


@command("wip", JSON, EXIT_ZERO)
def run(options: Namespace) -> None:
    """Count the live sessions against your limit."""
    limits = settings_for(".").wip
    live = sessions_in_progress(limits)
    limit = limits.max_concurrent_sessions if limits.enabled else None
    if options.json:
        over = limit is not None and len(live) > limit
        rows = [_fields(session) for session in live]
        say_json({"count": len(live), "limit": limit, "over": over, "sessions": rows})
        return
    say(against_limit(live, limit))
    for session in live:
        say(f"- {_line(session)}")


def _fields(session: Session) -> dict[str, Any]:
    return {
        "id": session.id,
        "host": session.host,
        "project": session.project,
        "idle_seconds": int(time.time() - session.updated),
    }


def _line(session: Session) -> str:
    idle = age(time.time() - session.updated)
    return printable(f"{session.id} ({session.host}, {session.project}): last active {idle} ago")
