"""Keeping the advisory to one, and git unread when nothing has moved."""

from __future__ import annotations

import time

from selfsense.base import files, repository
from selfsense.base.repository import repository_root
from selfsense.base.system import DAY, HOUR, MINUTE
from selfsense.reservoir import turns
from selfsense.reservoir.turns import live_markers, make_marker

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Reservoir

SESSION_SECONDS = 7 * DAY  # a session may be resumed days later
LOOK_SECONDS = HOUR  # the hour of the day is one of the proxies


def advisory(session: str, project: str, limits: Reservoir) -> str:
    root = repository_root(project)
    if root is None:
        return ""
    common = repository.common(root)
    settings = files.to_json(vars(limits)).decode()
    told_session = f"session-{files.digest(session)}"
    told_repository = f"repository-{files.digest(common)}"
    looked = _look_marker(common, settings)
    if live_markers() & {told_session, told_repository, looked}:
        return ""
    if _is_away(root, limits) or not _mark(looked, LOOK_SECONDS):
        return ""
    from selfsense.reservoir import reading

    line = reading.advisory(reading.take(root, limits))
    if not line:
        return ""
    # Of several hooks that get this far at once, only one makes the markers.
    window_seconds = limits.window_hours * HOUR
    if _mark(told_repository, window_seconds) and _mark(told_session, SESSION_SECONDS):
        return line
    return ""


def _is_away(root: str, limits: Reservoir) -> bool:
    """The hour at which the agent finishes says nothing about someone who left long before."""
    known = turns.in_repository(root)
    return bool(known) and time.time() - known[-1].start > limits.idle_minutes * MINUTE


def _look_marker(common: str, settings: str) -> str:
    """A name that changes with anything that could change the reading."""
    now = time.localtime()
    hour = (now.tm_year, now.tm_mon, now.tm_mday, now.tm_hour)
    return "looked-" + files.digest(f"{common} {repository.ref_times(common)} {hour} {settings}")


def _mark(name: str, seconds: float) -> bool:
    return make_marker(name, time.time() + seconds)
