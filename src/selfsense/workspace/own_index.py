"""A copy of a large repository's index, in our cache, which git may keep up to date.

Git reads every file that is as new as its index, or was touched since, until it can write down
that the file is unchanged. We never let it write to the repository, so after a fresh clone or a
copy it would read them all at every look.
"""

from __future__ import annotations

import os
import time

from selfsense.base import files, processes
from selfsense.base.repository import git_folder
from selfsense.base.system import DAY, folder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.git import Git

SMALLEST = 32 * 1024  # bytes, or some 350 files; fewer are read sooner than an index is copied
# Writing an index would otherwise run a hook, and could write a shared index into the repository.
SETTINGS = (f"core.hooksPath={os.devnull}", "core.splitIndex=false")


def run(git: Git, root: str, words: list[str]) -> processes.Finished | None:
    """None if git must be asked with the real index. Raises NoAnswer."""
    try:
        copy = _copy_of(git_folder(root))
    except OSError:
        return None
    if not copy:
        return None
    variables = {"GIT_INDEX_FILE": copy, "GIT_OPTIONAL_LOCKS": "1"}
    finished = git.run(root, *processes.each_after("-c", SETTINGS), *words, variables=variables)
    # Another hook may have deleted it, and git takes a missing index for an empty one.
    if finished.failed or not os.path.exists(copy):
        files.remove(copy)
        return None
    return finished


def _copy_of(place: str) -> str:
    is_sparse = os.path.exists(os.path.join(place, "info", "sparse-checkout"))
    if is_sparse or "GIT_INDEX_FILE" in os.environ:  # to write a sparse index, git adds objects
        return ""
    with open(os.path.join(place, "index"), "rb") as real:
        status = os.fstat(real.fileno())
        if status.st_size < SMALLEST:
            return ""
        prefix = os.path.join(folder("cache"), "indexes", files.digest(place))
        copy = f"{prefix}-{status.st_ino}-{status.st_size}-{status.st_ctime_ns}"
        if not os.path.exists(copy):
            _remove_old_copies(prefix)
            # Git trusts an entry only if it is older than the index, so that time must stay.
            unready = f"{copy}.{os.getpid()}"
            files.replace(unready, real.read())
            os.utime(unready, ns=(status.st_atime_ns, status.st_mtime_ns))
            os.replace(unready, copy)
    return copy


def _remove_old_copies(prefix: str) -> None:
    for path in files.listing(os.path.dirname(prefix)):
        if path.startswith(prefix) or os.stat(path).st_ctime < time.time() - 7 * DAY:
            files.remove(path)
