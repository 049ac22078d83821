"""Looking over all stored sessions."""

from __future__ import annotations

import os
import re
import time

from selfsense.base import files
from selfsense.base.system import DAY, folder
from selfsense.engine import snapshots
from selfsense.engine.firing import sessions_folder
from selfsense.engine.migrations import source_of
from selfsense.engine.session import Session
from selfsense.ledger.finding import RANK, Finding
from selfsense.workspace.paths import worktree_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    Filter = Callable[[Session], bool]

OUR_FILE = (
    r"[A-Za-z0-9-]{0,40}_[0-9a-f]{16}\.(?:json|lock|began|notes|due|due\.lock|unread|spool|damaged"
    r"|v\d{1,3}\.json|(?:\d{1,9}\.)?tmp|(?:alerted|told|worked|left)-[0-9a-f]{16}(?:-\w{1,6})?)"
    r"|[A-Za-z0-9-]{1,100}\.(?:gate|ran|began|loaded)"
)
MOST_MARKED = 12
SURELY_OVER = 3  # times as long as sessions are kept


def recent(seconds: float = float("inf"), wanted: Filter = bool) -> Iterator[Session]:
    """The sessions and subagents that were active within that time, the latest first.

    `wanted` gets only each one's heading, so that thousands need not be read.
    """
    since = time.time() - seconds
    headings = {path: _opened(snapshots.heading_of, path) for path in _written_since(since)}
    active = [(each, path) for path, each in headings.items() if each and each.updated >= since]
    for heading, path in sorted(active, key=lambda pair: pair[0].updated, reverse=True):
        if wanted(heading) and (session := _opened(snapshots.read, path)):
            yield session


def unreadable_since(moment: float, wanted: Filter) -> list[str]:
    """The snapshots that were written since then and cannot be opened, unless surely not wanted."""
    headings = {path: _opened(snapshots.heading_of, path) for path in _written_since(moment)}
    possible = [path for path, each in headings.items() if each is None or wanted(each)]
    return [path for path in possible if not _opened(snapshots.read, path) and os.path.exists(path)]


def _written_since(moment: float) -> list[str]:
    stored = [path for path in files.listing(sessions_folder()) if path.endswith(".json")]
    return [path for path in stored if _last_written([path]) >= moment]


def _opened(read: Callable[[str], Session], path: str) -> Session | None:
    try:
        return read(path)
    except (OSError, ValueError, snapshots.NewerFormat):
        return None


# Markers by which a checkout's sessions are found without reading all the others.

WORKED = "worked"  # something was asked in it
LEFT = "left"  # its handoff waits for the next session


def marker_of(session: Session, kind: str) -> str:
    return snapshots.stem(session.id) + _ending(kind, session.project)


def sessions_marked(kind: str, project: str) -> list[Session]:
    """The latest few, the latest first."""
    ending = _ending(kind, project)
    marked = [path for path in files.listing(sessions_folder()) if path.endswith(ending)]
    stored = [f"{path.removesuffix(ending)}.json" for path in marked]
    stored.sort(key=lambda path: _last_written([path]), reverse=True)
    latest = list(filter(os.path.exists, stored))[:MOST_MARKED]
    found = filter(None, [_opened(snapshots.read, path) for path in latest])
    return sorted(found, key=lambda session: session.updated, reverse=True)


def _ending(kind: str, project: str) -> str:
    """Each worktree is a checkout of its own."""
    return f".{kind}-{files.digest(os.path.realpath(worktree_of(project) or project))}"


def was_damaged(session: Session) -> bool:
    """Then it was begun afresh, and what came before is not in it."""
    return os.path.exists(f"{snapshots.stem(session.id)}.damaged")


def expire(days: float, current: str) -> None:
    """Delete the files of sessions that have been idle for that long, and no other file."""
    groups = _files_by_session()
    own = (os.path.basename(snapshots.stem(current)), current)
    written = {stem: _last_written(paths) for stem, paths in groups.items() if stem not in own}
    for stem, last in written.items():
        idle = (time.time() - last) / DAY
        if idle < days:
            continue
        # The clock may have jumped, so a session that has not ended is judged by the others.
        is_behind = (max(written.values()) - last) / DAY >= days
        if is_behind or idle >= SURELY_OVER * days or _has_ended(stem):
            for path in groups[stem]:
                _delete(path)


def _files_by_session() -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for path in files.listing(sessions_folder()):
        name = os.path.basename(path)
        if re.fullmatch(OUR_FILE, name):
            groups.setdefault(name.partition(".")[0], []).append(path)
    return groups


def _last_written(paths: list[str]) -> float:
    try:
        return max(map(os.path.getmtime, paths))
    except OSError:
        return time.time()  # another hook is at work on them


def _has_ended(stem: str) -> bool:
    session = _opened(snapshots.heading_of, os.path.join(sessions_folder(), f"{stem}.json"))
    return session is None or session.ended


def _delete(path: str) -> None:
    if os.path.islink(path) or not os.path.isdir(path):
        files.remove(path)
        return
    for spooled in files.listing(path):
        files.remove(spooled)
    try:
        os.rmdir(path)
    except OSError:
        pass  # another hook got there first


# What the guardian has reported: empty markers beside each session's snapshot.

ENDING = ".alerted-"
UNSENT = "unsent"  # in place of a severity's rank


def mark_reported(session: Session, finding: Finding) -> bool:
    """False if it had been already."""
    episode = _episode_path(session, finding)
    is_new = files.claim(f"{episode}-{finding.rank}")
    files.claim(f"{episode}-{RANK['medium']}")  # easing from high to medium is no news
    return is_new


def mark_unsent(session: Session, finding: Finding) -> None:
    files.claim(f"{_episode_path(session, finding)}-{UNSENT}")


def take_unsent(session: Session, finding: Finding) -> bool:
    """True for the one caller that is to send it again."""
    try:
        os.unlink(f"{_episode_path(session, finding)}-{UNSENT}")
    except OSError:
        return False
    return True


def move(stem: str, new_stem: str) -> None:
    """When a session gets another id."""
    for path in files.listing(sessions_folder()):
        if path.startswith((stem + ENDING, f"{stem}.{WORKED}-", f"{stem}.{LEFT}-")):
            try:
                os.replace(path, new_stem + path.removeprefix(stem))
            except FileNotFoundError:
                continue  # the guardian has just taken it


def seconds_since_look() -> float:
    """0 before the first."""
    try:
        return time.time() - os.path.getmtime(_look_path())
    except OSError:
        return 0


def mark_look() -> None:
    try:
        files.replace(_look_path(), b"")
    except OSError:
        pass  # the next look goes further back


def _look_path() -> str:
    return os.path.join(folder("state"), "told", "guardian")


def _episode_path(session: Session, finding: Finding) -> str:
    episode = files.digest(f"{source_of(finding.check)} {finding.key}")
    return f"{snapshots.stem(session.id, session.agent)}{ENDING}{episode}"
