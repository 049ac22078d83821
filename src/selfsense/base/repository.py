"""Where a repository lies. Every hook needs that, and cannot afford to ask git."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.system import portable


def repository_root(start: str) -> str | None:
    here = os.path.abspath(start)
    while not os.path.exists(os.path.join(here, ".git")):
        parent = os.path.dirname(here)
        if parent == here:
            return None
        here = parent
    return here


def git_folder(root: str) -> str:
    """In a worktree, `.git` is a file that points to it."""
    place = os.path.join(root, ".git")
    if not os.path.isfile(place):
        return place
    return os.path.normpath(
        os.path.join(root, files.first_line(place).removeprefix("gitdir:").strip())
    )


def main_checkout(start: str) -> str:
    """The same for all the worktrees of a repository."""
    root = repository_root(start) or start
    shared, is_worktree, _ = portable(git_folder(root)).rpartition("/.git/worktrees/")
    return os.path.realpath(shared if is_worktree else root)


def common(root: str) -> str:
    """The `.git` folder that all worktrees share."""
    own = git_folder(root)
    return os.path.realpath(os.path.join(own, files.first_line(os.path.join(own, "commondir"))))


def ref_times(shared: str) -> list[int]:
    """Git replaces a ref by rename, so these files and folders change whenever one moves."""
    places = []
    for worktree in [shared, *files.listing(os.path.join(shared, "worktrees"))]:
        places += [os.path.join(worktree, name) for name in ("HEAD", "logs/HEAD", "reftable")]
    places += [place for place, _, _ in os.walk(os.path.join(shared, "refs", "heads"))]
    return [_modified(place) for place in places]


def _modified(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        return 0
