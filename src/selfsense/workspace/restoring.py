"""Putting a saved content back. It deletes nothing, and first saves what it replaces."""

from __future__ import annotations

import os
import stat
import tempfile
from contextlib import suppress
from itertools import filterfalse

from selfsense.base.console import Unusable
from selfsense.base.git import Git
from selfsense.base.lists import distinct
from selfsense.base.processes import NoAnswer
from selfsense.base.repository import main_checkout
from selfsense.workspace import paths, restore_points
from selfsense.workspace.checkouts import current_submodules
from selfsense.workspace.contents import algorithm_of, content_of, id_of, lines_of, status_of
from selfsense.workspace.restore_points import MOST_BYTES, Entry, RestorePoints, move_in

GIT_SECONDS = 10
PERMISSIONS = 0o777  # and never the right to run as somebody else


class Saved:
    """What the restore points of one worktree can give back, whether or not it still exists."""

    def __init__(self, points: RestorePoints, worktree: str) -> None:
        self.points = points
        self.worktree = worktree
        self.root = os.path.normpath(os.path.join(points.repository, worktree))
        self.by_path: dict[str, list[Entry]] = {}  # the oldest first

    def last_lost(self, path: str) -> Entry | None:
        """Unless that content has been there again since. An older loss would undo it."""
        seen_later = set()
        for entry in reversed(self.by_path.get(path, [])):
            if entry.lost:
                return None if entry.id in seen_later or self.is_there(entry) else entry
            seen_later.add(entry.id)
        return None

    def lost_in(self, folder: str) -> list[Entry]:
        """The folder's path is absolute."""
        inside = [each for each in self.by_path if paths.is_within(self.absolute(each), folder)]
        return list(filter(None, map(self.last_lost, inside)))

    def best_for(self, path: str) -> Entry | None:
        """The work that left the file last. Of their own, it is as they left it."""
        entries = self.by_path.get(path, [])
        lost = self.last_lost(path)
        if restored := self._just_restored(path):
            return restored  # so that the same command again undoes nothing
        if lost is None:
            return _likeliest(entries)
        return self._lost_or_newer(
            lost, [each for each in entries[entries.index(lost) :] if not each.lost]
        )

    def _lost_or_newer(self, lost: Entry, later: list[Entry]) -> Entry:
        if any(each.is_as_they_left_it and self.is_there(each) for each in later):
            return lost  # what they have written since is where they put it
        # After a loss that they were told of, what the agent put in its place is not meant.
        meant = [each for each in later if each.is_theirs or not lost.loss]
        newer = _likeliest(list(filterfalse(self.is_there, meant)))
        return newer if newer and self._has_more_than_the_file(newer) else lost

    def _just_restored(self, path: str) -> Entry | None:
        marked = [each for each in self.by_path.get(path, []) if each.is_restored or each.lost]
        return marked[-1] if marked and not marked[-1].lost and self.is_there(marked[-1]) else None

    def _has_more_than_the_file(self, entry: Entry) -> bool:
        on_disk = status_of(self._absolute(entry))
        now = content_of(self._absolute(entry), on_disk) if on_disk else b""
        return bool(set(lines_of(self.points.content(entry.id) or b"")) - set(lines_of(now or b"")))

    def has_changed_since(self, entry: Entry) -> bool:
        on_disk = status_of(self._absolute(entry))
        is_newer = on_disk is not None and on_disk.st_mtime > entry.at
        return is_newer or self._just_restored(entry.path) is not None

    def is_there(self, entry: Entry) -> bool:
        on_disk = status_of(self._absolute(entry))
        content = content_of(self._absolute(entry), on_disk, MOST_BYTES) if on_disk else None
        if on_disk is None or content is None:
            return False
        is_same_kind = stat.S_ISLNK(on_disk.st_mode) == stat.S_ISLNK(entry.mode)
        return is_same_kind and id_of(content, algorithm_of(entry.id)) == entry.id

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
        on_disk = status_of(target)
        if on_disk is None:
            raise Unusable("a folder is in its place now; move that away first")
        content = content_of(target, on_disk, MOST_BYTES)
        if content is None:
            raise Unusable("what is there now cannot be saved first; move that away")
        return content, on_disk.st_mode

    def restore(self, entry: Entry) -> Entry | None:
        """Returns what it has replaced. Raises Unusable or OSError, and then changes nothing."""
        content = self.content(entry)
        present = self.present(entry)
        replaced = self._save_first(entry, *present) if present else None
        _write(self._absolute(entry), content, entry.mode)
        back = entry.replace(at=0.0, lost="", by_agent=False, loss="", is_restored=True)
        with suppress(OSError):  # a sandbox may let a command write only to the project
            self.points.record([back])
        return replaced

    def _save_first(self, entry: Entry, content: bytes, mode: int) -> Entry:
        identity = id_of(content, algorithm_of(entry.id))
        known = [each for each in self.by_path[entry.path] if each.id == identity]
        is_theirs = known[-1].is_theirs if known else not self._is_committed(entry.path, identity)
        replaced = Entry(worktree=self.worktree, path=entry.path, id=identity, mode=mode)
        replaced.is_theirs = is_theirs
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
        return self.absolute(entry.path)

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, path.replace("/", os.sep))


def near(places: list[str]) -> list[Saved]:
    """Of the repositories that these absolute paths belong to, or that lie below them."""
    roots = distinct(filter(None, map(paths.root_of, places)))
    for root in [*roots, *(each for top in roots for each in current_submodules(top))]:
        with suppress(NoAnswer):
            RestorePoints(main_checkout(root)).follow_a_rename(Git(GIT_SECONDS))
        move_in(root)
    around = [*places, *roots, *map(main_checkout, roots)]
    found: dict[tuple[str, str], Saved] = {}
    for top in (about.repository for about in restore_points.known()):
        if any(paths.is_within(top, each) or paths.is_within(each, top) for each in around):
            points = RestorePoints(top)
            for entry in points.entries():
                if (top, entry.worktree) not in found:
                    found[top, entry.worktree] = Saved(points, entry.worktree)
                found[top, entry.worktree].by_path.setdefault(entry.path, []).append(entry)
    return list(found.values())


def _likeliest(entries: list[Entry]) -> Entry | None:
    """Their own last version; and failing that, the last of all."""
    theirs = [entry for entry in entries if entry.is_theirs and not entry.lost]
    untouched = [entry for entry in theirs if entry.is_as_they_left_it]
    return next(reversed(untouched or theirs or entries), None)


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
