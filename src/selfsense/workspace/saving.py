"""Which contents a look copies, within the room that the restore points may take."""

from __future__ import annotations

import os

from selfsense.workspace.restore_points import BLOCK, MOST_BYTES, RestorePoints

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from selfsense.workspace.view import View

SHARE_OF_THE_DISK = 0.25  # of what would be free without them
SHARE_FOR_BULK = 0.75  # the rest is kept for what somebody has typed
SMALL = 64 * 1024  # bytes


class Saver:
    def __init__(self, points: RestorePoints, view: View, in_use: Callable[[], set[str]]) -> None:
        """`in_use` gives the ids of the contents that must not be deleted to make room."""
        self.points = points
        self.view = view
        self.in_use = in_use
        self.has_failed = False
        self.has_tidied = False
        self._room: int | None = None

    def save(self, identity: str, content: bytes, is_one_of_many: bool = False) -> bool:
        if self.has_failed:
            return False
        is_bulk = is_one_of_many or len(content) > SMALL
        try:
            if not self.points.has(identity) and not self._make_room(len(content), is_bulk):
                self.view.is_full = True
                return False
            self.view.saved_bytes += self.points.save(identity, content)
        except OSError as error:
            self.fail(error)
            return False
        self.view.trouble = ""
        return True

    def fail(self, error: OSError) -> None:
        self.has_failed = True
        self.view.trouble = error.strerror or "they cannot be written"

    def tidy(self, most_bytes: int = MOST_BYTES) -> None:
        self.view.saved_bytes = self.points.tidy(self.in_use(), most_bytes)

    def _make_room(self, size: int, is_bulk: bool) -> bool:
        if self._room is None:
            free = _free_bytes(self.points.folder) + self.view.saved_bytes
            self._room = min(MOST_BYTES, int(free * SHARE_OF_THE_DISK))
        most = self._room * (SHARE_FOR_BULK if is_bulk else 1) - max(size, BLOCK)
        if self.view.saved_bytes > most > 0 and not self.has_tidied:
            self.has_tidied = True
            self.tidy(int(self._room * 0.5))
        return self.view.saved_bytes <= most


def _free_bytes(path: str) -> int:
    while not os.path.exists(path):
        path = os.path.dirname(path)
    if not hasattr(os, "statvfs"):
        import shutil  # which would cost a hook as much as the look

        return shutil.disk_usage(path).free
    disk = os.statvfs(path)
    return disk.f_bavail * disk.f_frsize
