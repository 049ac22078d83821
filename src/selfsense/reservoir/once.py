"""Keeping the advisory to one, and git unread when nothing has moved.

Its only memory is empty files that expire.
"""

from __future__ import annotations

import os
import time

from selfsense.base import files, libraries
from selfsense.base.system import folder
from selfsense.config.locate import repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Reservoir

SECONDS_PER_HOUR = 60 * 60
NANOSECONDS_PER_SECOND = 1e9
SESSION_SECONDS = 7 * 24 * SECONDS_PER_HOUR  # a session may be resumed days later
LOOK_SECONDS = SECONDS_PER_HOUR  # the hour of the day is one of the proxies
GRACE_SECONDS = 5  # a marker that is being made has no expiry yet
LONGEST_PATH = 4096


def advisory(session: str, project: str, limits: Reservoir) -> str:
    root = repository_root(project)
    if root is None:
        return ""
    common = _common_folder(root)
    settings = files.to_json(vars(limits)).decode()
    told_session = f"session-{files.digest(session)}"
    told_repository = f"repository-{files.digest(common)}"
    looked = _look_marker(common, settings)
    if _live_markers() & {told_session, told_repository, looked}:
        return ""
    if not _mark(looked, LOOK_SECONDS):
        return ""
    answer = libraries.ask("advisory", root, settings) or {}
    line = str(answer.get("line", ""))
    if not line:
        return ""
    # Of several hooks that get this far at once, only one makes the markers.
    window_seconds = limits.window_hours * SECONDS_PER_HOUR
    if _mark(told_repository, window_seconds) and _mark(told_session, SESSION_SECONDS):
        return line
    return ""


def _folder() -> str:
    return os.path.join(folder("state"), "reservoir")


def _look_marker(common: str, settings: str) -> str:
    """A name that changes with anything that could change the reading."""
    now = time.localtime()
    hour = (now.tm_year, now.tm_mon, now.tm_mday, now.tm_hour)
    return "looked-" + files.digest(f"{common} {_ref_times(common)} {hour} {settings}")


def _mark(name: str, seconds: float) -> bool:
    """A marker's modification time is when it expires."""
    path = os.path.join(_folder(), name)
    if not files.claim(path):
        return False
    expiry = time.time() + seconds
    os.utime(path, (expiry, expiry))
    return True


def _live_markers() -> set[str]:
    """Those that have expired are deleted on the way."""
    live = set()
    for path in files.listing(_folder()):
        expiry = _modified(path) / NANOSECONDS_PER_SECOND
        if expiry < time.time() - GRACE_SECONDS:
            files.remove(path)
        else:
            live.add(os.path.basename(path))
    return live


def _common_folder(root: str) -> str:
    """The `.git` folder that all worktrees share."""
    place = os.path.join(root, ".git")
    if os.path.isfile(place):
        place = _pointed_to_by(place)
    pointer = os.path.join(place, "commondir")
    if os.path.isfile(pointer):
        place = _pointed_to_by(pointer)
    return os.path.realpath(place)


def _pointed_to_by(pointer: str) -> str:
    with open(pointer, encoding="utf-8", errors="replace") as file:
        target = file.read(LONGEST_PATH).removeprefix("gitdir:").strip()
    return os.path.join(os.path.dirname(pointer), target)


def _ref_times(common: str) -> list[int]:
    """Git replaces a ref by rename, so these files and folders change whenever one moves."""
    places = []
    for worktree in [common, *files.listing(os.path.join(common, "worktrees"))]:
        places += [os.path.join(worktree, name) for name in ("HEAD", "logs/HEAD", "reftable")]
    places += [place for place, _, _ in os.walk(os.path.join(common, "refs", "heads"))]
    return [_modified(place) for place in places]


def _modified(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0
