"""Looking over all stored sessions."""

from __future__ import annotations

import os
import time

from selfsense.base import files
from selfsense.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.session import Session

SECONDS_PER_DAY = 24 * 60 * 60


def recent(seconds: float = float("inf")) -> list[Session]:
    """The sessions and subagents that were active within that time, the latest first."""
    since = time.time() - seconds
    found = []
    for path in files.listing(sessions.sessions_folder()):
        try:
            if path.endswith(".json") and os.path.getmtime(path) >= since:
                found.append(sessions.read(path))
        except (OSError, ValueError, sessions.NewerFormat):
            continue
    active = [session for session in found if session.updated >= since]
    return sorted(active, key=lambda session: session.updated, reverse=True)


def expire(days: float) -> None:
    """Delete the files of sessions that have been idle for that long."""
    oldest_kept = time.time() - days * SECONDS_PER_DAY
    for paths in _files_by_session():
        try:
            if max(map(os.path.getmtime, paths)) < oldest_kept:
                for path in paths:
                    _delete(path)
        except OSError:
            continue  # another hook got there first


def _files_by_session() -> list[list[str]]:
    groups: dict[str, list[str]] = {}
    for path in files.listing(sessions.sessions_folder()):
        stem, _, _ = os.path.basename(path).partition(".")
        groups.setdefault(stem, []).append(path)
    return list(groups.values())


def _delete(path: str) -> None:
    if not os.path.isdir(path):
        files.remove(path)
        return
    for spooled in files.listing(path):
        files.remove(spooled)
    os.rmdir(path)
