"""What the guardian has reported: empty markers beside each session's snapshot."""

from __future__ import annotations

import os
import time

from selfsense.base import files
from selfsense.base.system import folder
from selfsense.model.finding import RANK
from selfsense.store import sessions, version1

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.session import Session
    from selfsense.model.finding import Finding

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
    for path in files.listing(sessions.sessions_folder()):
        if path.startswith(stem + ENDING):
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
    episode = files.digest(f"{version1.source_of(finding.check)} {finding.key}")
    return f"{sessions.stem(session.id, session.agent)}{ENDING}{episode}"
