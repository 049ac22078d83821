"""Putting a saved content back. It deletes nothing, and first saves what it replaces."""

from __future__ import annotations

import os
import stat
import tempfile

from selfsense.base.git import Git
from selfsense.base.processes import NoAnswer
from selfsense.base.user_files import Unusable
from selfsense.workspace import paths
from selfsense.workspace import version as versions
from selfsense.workspace.restore_points import MOST_BYTES, Entry, RestorePoints

GIT_SECONDS = 10
PERMISSIONS = 0o777  # and never the right to run as somebody else


class Saved:
    """What the restore points of one worktree can give back."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.points = RestorePoints(root)
        self.by_path: dict[str, list[Entry]] = {}  # the oldest first
        for entry in self.points.entries():
            self.by_path.setdefault(entry.path, []).append(entry)

    def last_lost(self, path: str) -> Entry | None:
        """Unless that content has been there again since."""
        seen_later = set()
        for entry in reversed(self.by_path.get(path, [])):
            if entry.lost and entry.id not in seen_later:
                return None if self.is_there(entry) else entry
            if not entry.lost:
                seen_later.add(entry.id)
        return None

    def lost_in(self, folder: str) -> list[Entry]:
        """The folder's path is empty for the top."""
        inside = [path for path in self.by_path if not folder or path.startswith(f"{folder}/")]
        return list(filter(None, map(self.last_lost, inside)))

    def best_for(self, path: str) -> Entry | None:
        """With no loss on record, their own last version; and failing that, the last of all."""
        entries = self.by_path.get(path, [])
        theirs = [entry for entry in entries if entry.is_theirs and not entry.lost]
        untouched = [entry for entry in theirs if entry.is_as_they_left_it]
        return self.last_lost(path) or next(reversed(untouched or theirs or entries), None)

    def is_there(self, entry: Entry) -> bool:
        on_disk = versions.status_of(self._absolute(entry))
        content = (
            versions.content_of(self._absolute(entry), on_disk, MOST_BYTES) if on_disk else None
        )
        if on_disk is None or content is None:
            return False
        is_same_kind = stat.S_ISLNK(on_disk.st_mode) == stat.S_ISLNK(entry.mode)
        return is_same_kind and versions.id_of(content, versions.algorithm_of(entry.id)) == entry.id

    def content(self, entry: Entry) -> bytes:
        content = self.points.content(entry.id)
        if content is None:
            raise Unusable("its saved copy is damaged")
        return content

    def present(self, entry: Entry) -> tuple[bytes, int] | None:
        """The content and the mode that restoring it would replace."""
        target = self._absolute(entry)
        if not paths.is_reached_plainly(self.root, entry.path):
            raise Unusable("the way to it leads through a link, or out of the worktree")
        if not os.path.lexists(target):
            return None
        on_disk = versions.status_of(target)
        if on_disk is None:
            raise Unusable("a folder is in its place now; move that away first")
        content = versions.content_of(target, on_disk, MOST_BYTES)
        if content is None:
            raise Unusable("what is there now cannot be saved first; move that away")
        return content, on_disk.st_mode

    def restore(self, entry: Entry) -> Entry | None:
        """Returns what it has replaced. Raises Unusable or OSError, and then changes nothing."""
        content = self.content(entry)
        present = self.present(entry)
        replaced = self._save_first(entry, *present) if present else None
        _write(self._absolute(entry), content, entry.mode)
        self.points.record([entry.replace(lost="", by_agent=False)])
        return replaced

    def _save_first(self, entry: Entry, content: bytes, mode: int) -> Entry:
        identity = versions.id_of(content, versions.algorithm_of(entry.id))
        known = [each for each in self.by_path[entry.path] if each.id == identity]
        is_theirs = known[-1].is_theirs if known else not self._is_committed(entry.path, identity)
        replaced = Entry(path=entry.path, id=identity, mode=mode, is_theirs=is_theirs)
        replaced.lost = "replaced" if is_theirs else ""
        self.points.save(identity, content)
        self.points.record([replaced])
        return replaced

    def _is_committed(self, path: str, identity: str) -> bool:
        try:
            return Git(GIT_SECONDS).ask(self.root, "rev-parse", f"HEAD:{path}") == f"{identity}\n"
        except NoAnswer:
            return False

    def _absolute(self, entry: Entry) -> str:
        return os.path.join(self.root, entry.path)


def _write(target: str, content: bytes, mode: int) -> None:
    """By rename, so that a link in its place is replaced and not followed."""
    os.makedirs(os.path.dirname(target), exist_ok=True)
    with tempfile.TemporaryDirectory(dir=os.path.dirname(target), prefix=".selfsense-") as folder:
        draft = os.path.join(folder, "draft")
        if stat.S_ISLNK(mode):
            os.symlink(os.fsdecode(content), draft)
        else:
            with open(draft, "wb") as file:
                file.write(content)
            os.chmod(draft, mode & PERMISSIONS)
        os.replace(draft, target)
