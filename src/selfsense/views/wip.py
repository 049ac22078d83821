"""How many sessions are live, against the limit that the person declared."""

from __future__ import annotations

import os
import time

from selfsense.base.display import age, clip, count
from selfsense.engine import catalog
from selfsense.engine.session import Session

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Wip
SECONDS_PER_HOUR = 60 * 60
# The notice is one line.
MOST_NAMED = 12
LONGEST_PROJECT = 30
LONGEST_ID = 8


def live_sessions(limits: Wip) -> list[Session]:
    recent = catalog.recent(limits.stale_after_hours * SECONDS_PER_HOUR)
    return [session for session in recent if _needs_attention(session)]


def against_limit(live: list[Session], limit: int | None) -> str:
    counted = count(len(live), "live session")
    if limit is None:
        return f"{counted}; no limit is declared."
    return f"{counted}; your limit is {limit}."


def notice(limits: Wip) -> str:
    """A line for the person if they are over their limit, else nothing."""
    limit = limits.max_concurrent_sessions
    if not limits.enabled or limit is None:
        return ""
    live = live_sessions(limits)
    if len(live) <= limit:
        return ""
    named = [_name_and_age(session) for session in live[:MOST_NAMED]]
    if len(live) > MOST_NAMED:
        named.append("…")
    return f"selfsense WIP: {against_limit(live, limit)} Since last activity: {', '.join(named)}."


def _needs_attention(session: Session) -> bool:
    return not (session.ended or session.agent or session.unattended)


def _name_and_age(session: Session) -> str:
    project = clip(os.path.basename(session.project), LONGEST_PROJECT)
    idle = age(time.time() - session.updated)
    return f"{project} {clip(session.id, LONGEST_ID)} ({idle})"
