"""Looking over all stored sessions."""

from __future__ import annotations

import os
import time

from selfsense.base import files
from selfsense.store import sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.session import Session


def recent(seconds: float = float("inf")) -> list[Session]:
    """The sessions and subagents that were active within that time, the latest first."""
    found, since = [], time.time() - seconds
    for path in files.listing(sessions.sessions_folder()):
        try:
            if path.endswith(".json") and os.path.getmtime(path) >= since:
                found.append(sessions.read(path))
        except (OSError, ValueError, sessions.NewerFormat):
            continue
    return sorted((s for s in found if s.updated >= since), key=lambda session: -session.updated)


def expire(days: float) -> None:
    """Delete the files of sessions that have been idle for that long."""
    by_session: dict[str, list[str]] = {}
    for path in files.listing(sessions.sessions_folder()):
        by_session.setdefault(os.path.basename(path).partition(".")[0], []).append(path)
    for paths in by_session.values():
        try:
            if max(map(os.path.getmtime, paths)) < time.time() - days * 86_400:
                for path in paths:
                    for spooled in files.listing(path):
                        files.remove(spooled)
                    (os.rmdir if os.path.isdir(path) else files.remove)(path)
        except OSError:
            continue  # another hook got there first
