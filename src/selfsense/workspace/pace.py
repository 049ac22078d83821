"""How often a worktree is looked at. Where a look is slow, it is taken less often."""

from __future__ import annotations

import os

from selfsense.base.repository import git_folder
from selfsense.workspace import version as versions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.workspace.view import ViewFile

ONCE_A_TURN = 0
SLOW_SECONDS = 1.5  # for git alone
# A look at so many files costs about as much as the rest of a hook.
FILES_FOR_EACH_CALL = 8000
INDEX_BYTES_PER_FILE = 90
COST_OF_A_CHANGED_FILE = 4  # against one that git finds unchanged
MOST_GLANCED_AT = 300


def for_worktree(root: str, changed_files: int, git_seconds: float) -> int:
    """After how many calls it is worth looking again."""
    if git_seconds > SLOW_SECONDS:
        return ONCE_A_TURN
    index = index_of(root)
    tracked = index.st_size // INDEX_BYTES_PER_FILE if index else 0
    return 1 + (tracked + COST_OF_A_CHANGED_FILE * changed_files) // FILES_FOR_EACH_CALL


def index_of(root: str) -> os.stat_result | None:
    """Its size and time only say when git is worth asking."""
    return versions.status_of(os.path.join(git_folder(root), "index"))


def is_due(stored: ViewFile, is_pressing: bool) -> bool:
    view = stored.view
    if view.pace == ONCE_A_TURN:
        return False
    return is_pressing or len(view.owed) + 1 >= view.pace or _has_their_work_changed(stored)


def _has_their_work_changed(stored: ViewFile) -> bool:
    """That needs no git, so a loss is told at once in a large repository too."""
    if stored.view.size > MOST_GLANCED_AT:
        return False
    for path, packed in stored.files.items():
        version = versions.Version.unpacked(packed)
        on_disk = versions.status_of(os.path.join(stored.root, path))
        if version.theirs and version.stamp != versions.stamp_of(on_disk):
            return True
    return False


def in_words(pace: int) -> str:
    return "when a turn begins and ends" if pace == ONCE_A_TURN else f"after one command in {pace}"
