"""`selfsense wip`."""

import time

from selfsense.base.console import say, say_json
from selfsense.base.display import age, printable
from selfsense.cli.common import AsJson, ExitZero, settings_for
from selfsense.views import wip as warden


def wip(as_json: AsJson = False, exit_zero: ExitZero = False) -> None:
    """Count the live sessions against your limit."""
    limits = settings_for(".").wip
    live, limit = (
        warden.live_sessions(limits),
        limits.max_concurrent_sessions if limits.enabled else None,
    )
    if as_json:
        rows = [
            {
                "id": s.id,
                "host": s.host,
                "project": s.project,
                "idle_seconds": int(time.time() - s.updated),
            }
            for s in live
        ]
        return say_json(
            {
                "count": len(live),
                "limit": limit,
                "over": limit is not None and len(live) > limit,
                "sessions": rows,
            }
        )
    rows_shown = [
        printable(f"{s.id} ({s.host}, {s.project}): last active {age(time.time() - s.updated)} ago")
        for s in live
    ]
    return say("\n".join([warden.against_limit(live, limit), *(f"- {row}" for row in rows_shown)]))
