"""What the `.git` folder shows without starting git."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.system import portable

LONGEST_LIST = 20_000  # bytes
BRANCH_PREFIX = "ref: refs/heads/"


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


def current_branch(folder: str) -> str:
    """Read from the disk, since starting git would cost a tool's hook too much."""
    root = repository_root(folder)
    if root is None:
        return ""
    head = files.first_line(os.path.join(git_folder(root), "HEAD"))
    return head.removeprefix(BRANCH_PREFIX) if head.startswith(BRANCH_PREFIX) else ""


def common(root: str) -> str:
    """The `.git` folder that all worktrees share."""
    own = git_folder(root)
    return os.path.realpath(os.path.join(own, files.first_line(os.path.join(own, "commondir"))))


def submodules(root: str) -> list[str]:
    """Their folders, whether or not they are checked out."""
    listing = os.path.join(root, ".gitmodules")
    if not os.path.isfile(listing):
        return []
    with open(listing, "rb") as file:
        settings = [os.fsdecode(line).partition("=") for line in file.readlines(LONGEST_LIST)]
    named = [value.strip().strip('"') for key, _, value in settings if key.strip() == "path"]
    return [
        os.path.normpath(os.path.join(root, path))
        for path in named
        if ".." not in path and not os.path.isabs(path)
    ]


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
