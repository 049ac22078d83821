"""Where the HARNESS.md files are, and what our blocks in them are called."""

from __future__ import annotations

import os

from selfsense.base.files import first_line
from selfsense.base.system import folder, portable

BLOCKS = {
    "states": "Cognitive states",
    "senses": "Proprioception",
    "reservoir": "Cognitive reservoir",
    "wip": "Session WIP",
}
OPT_IN_BLOCKS = ("reservoir", "wip")  # the heading alone turns these on
SPELLINGS = ("HARNESS.md", "harness.md", "Harness.md", "HARNESS.MD")
LARGEST = 1024 * 1024  # bytes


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
    return os.path.normpath(os.path.join(root, first_line(place).removeprefix("gitdir:").strip()))


def main_checkout(start: str) -> str:
    """The same for all the worktrees of a repository."""
    root = repository_root(start) or start
    shared, is_worktree, _ = portable(git_folder(root)).rpartition("/.git/worktrees/")
    return os.path.realpath(shared if is_worktree else root)


def user_file() -> str | None:
    return _file_in(folder("config"))


def project_file(start: str) -> str | None:
    """The nearest one, from `start` up to the root of its repository."""
    here = os.path.abspath(start)
    top = repository_root(here) or here
    while here != top:
        if found := _file_in(here):
            return found
        here = os.path.dirname(here)
    return _file_in(top)


def read(path: str) -> str:
    if os.path.getsize(path) > LARGEST:
        raise ValueError("it is over 1 MB")
    with open(path, "rb") as file:
        text = file.read().decode("utf-8-sig", "surrogateescape")
    if "\0" in text:
        raise ValueError("it is UTF-16 or binary; save it as UTF-8")
    return text


def _file_in(place: str) -> str | None:
    for name in SPELLINGS:
        path = os.path.join(place, name)
        if os.path.isfile(path):
            return path
    return None
