"""What the `.git` folder shows without starting git."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.config import locate


def common(root: str) -> str:
    """The `.git` folder that all worktrees share."""
    own = locate.git_folder(root)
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
