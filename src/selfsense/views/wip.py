"""How many sessions are live, against the limit that the person declared."""

from __future__ import annotations

import os
import time

from selfsense.base.display import age, clip, count
from selfsense.store import catalog

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Wip
    from selfsense.engine.session import Session

MOST_NAMED = 12


def live_sessions(limits: Wip) -> list[Session]:
    recent = catalog.recent(limits.stale_after_hours * 3600)
    return [s for s in recent if not s.ended and not s.agent and not s.unattended]


def against_limit(live: list[Session], limit: int | None) -> str:
    return f"{count(len(live), 'live session')}; {'no limit is declared' if limit is None else f'your limit is {limit}'}."


def notice(limits: Wip) -> str:
    """A line for the person if they are over their limit, else nothing."""
    if not limits.enabled or limits.max_concurrent_sessions is None:
        return ""
    live = live_sessions(limits)
    if len(live) <= limits.max_concurrent_sessions:
        return ""
    ages = [
        f"{clip(os.path.basename(s.project), 30)} {clip(s.id, 8)} ({age(time.time() - s.updated)})"
        for s in live
    ]
    listed = ", ".join(ages[:MOST_NAMED] + ["…"] * (len(ages) > MOST_NAMED))
    return f"selfsense WIP: {against_limit(live, limits.max_concurrent_sessions)} Since last activity: {listed}."
