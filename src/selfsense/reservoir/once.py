"""Keeping the advisory to one, and git unread when nothing has moved. Its only memory is empty files that expire."""

from __future__ import annotations

import os
import time

from selfsense.base import files, libraries
from selfsense.base.system import folder
from selfsense.config.locate import repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Reservoir

SESSION_SECONDS = 7 * 86_400
LOOK_SECONDS = 3600


def advisory(session: str, project: str, limits: Reservoir) -> str:
    if (root := repository_root(project)) is None:
        return ""
    common, markers = _common_folder(root), _markers()
    told_session, told_repository = (
        f"session-{files.digest(session)}",
        f"repository-{files.digest(common)}",
    )
    settings = files.to_json(vars(limits)).decode()
    looked = (
        f"looked-{files.digest(f'{common} {_movement(common)} {time.localtime()[:4]} {settings}')}"
    )
    if (
        markers.intersection((told_session, told_repository))
        or looked in markers
        or not _mark(looked, LOOK_SECONDS)
    ):
        return ""
    line = str((libraries.ask("advisory", root, settings) or {}).get("line", ""))
    if (
        line
        and _mark(told_repository, limits.window_hours * 3600)
        and _mark(told_session, SESSION_SECONDS)
    ):
        return line
    return ""


def _folder() -> str:
    return os.path.join(folder("state"), "reservoir")


def _mark(name: str, seconds: float) -> bool:
    """A marker's modification time is when it expires."""
    path, expiry = os.path.join(_folder(), name), time.time() + seconds
    if claimed := files.claim(path):
        os.utime(path, (expiry, expiry))
    return claimed


def _markers() -> set[str]:
    live = set()
    for path in files.listing(_folder()):
        if _modified(path) / 1e9 < time.time() - 5:  # one that is being made has no expiry yet
            files.remove(path)
        else:
            live.add(os.path.basename(path))
    return live


def _common_folder(root: str) -> str:
    """The `.git` folder that all worktrees share."""
    place = os.path.join(root, ".git")
    for pointer in ("", "commondir"):
        path = os.path.join(place, pointer) if pointer else place
        if os.path.isfile(path):
            with open(path, encoding="utf-8", errors="replace") as file:
                place = os.path.join(
                    os.path.dirname(path), file.read(4096).removeprefix("gitdir:").strip()
                )
    return os.path.realpath(place)


def _movement(common: str) -> list[int]:
    """Git replaces a ref by rename, so the times of these files and folders change whenever it moves."""
    heads = [common, *files.listing(os.path.join(common, "worktrees"))]
    places = [
        os.path.join(head, name) for head in heads for name in ("HEAD", "logs/HEAD", "reftable")
    ]
    places += [place for place, _, _ in os.walk(os.path.join(common, "refs", "heads"))]
    return [_modified(place) for place in places]


def _modified(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0
