"""Bringing in version 1 of the restore points, which lay in each worktree's git folder."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.repository import git_folder, main_checkout
from selfsense.workspace import paths
from selfsense.workspace import version as versions
from selfsense.workspace.restore_points import (
    HEX_DIGITS,
    MOST_BYTES,
    VERSION,
    RestorePoints,
    entries_in,
)


def folder_of(root: str) -> str:
    return os.path.join(git_folder(root), "selfsense")


def move_in(root: str) -> None:
    """Nothing is deleted before it has arrived, so this may be cut off, and run again.

    Raises OSError.
    """
    old = folder_of(root)
    contents, journal = os.path.join(old, "contents"), os.path.join(old, "journal")
    if not os.path.isdir(old) or any(map(os.path.islink, (old, contents, journal))):
        return
    points = RestorePoints(main_checkout(root))
    worktree = paths.name_of_worktree(root, points.repository)
    entries = [entry for path in files.listing(journal) for entry in entries_in(path, version=1)]
    points.record([entry.replace(version=VERSION, worktree=worktree) for entry in entries])
    for path in files.listing(journal):
        os.unlink(path)
    for path in files.listing(contents):
        _move_content(path, points)
    import shutil

    shutil.rmtree(old)


def _move_content(path: str, points: RestorePoints) -> None:
    name, status = os.path.basename(path), versions.status_of(path)
    if status is None or not HEX_DIGITS.issuperset(name):
        return
    content = versions.content_of(path, status, MOST_BYTES)
    if content is None:
        raise OSError(0, f"{path} cannot be read")
    points.save(name, content)
    os.unlink(path)
