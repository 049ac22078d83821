"""One worktree as one session knows it: saving its files, and finding how they have changed."""

from __future__ import annotations

import os
import time

from selfsense.base.git import Git
from selfsense.base.record import Record
from selfsense.workspace import history, paths
from selfsense.workspace import version as versions
from selfsense.workspace.restore_points import MOST_BYTES, Entry, RestorePoints
from selfsense.workspace.status import WITH_HEAD, WITH_IGNORED, WITH_UNTRACKED, Status, literally
from selfsense.workspace.version import Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from selfsense.workspace.view import ViewFile

GIT_SECONDS = 3
READING_SECONDS = 3  # what is left then waits for the next look
MOST_FILES = 20_000
MOST_IGNORED = 2000
MOST_REMEMBERED = 300  # versions that have gone into commits
ROOM_TO_MAKE = 0.75  # of the most that the restore points may take
FULL = "they have reached 256 MB"


class Difference(Record):
    """A file's content is not what it was at the last look."""

    path: str = ""
    before: Version = Version()
    after: Version = Version()
    is_clean: bool = False  # it is now as HEAD has it
    is_untracked: bool = False
    at: float = 0.0


class Worktree:
    def __init__(self, stored: ViewFile, keeps_copies: bool) -> None:
        self.root = stored.root
        self.stored = stored
        self.view = stored.view
        self.points = RestorePoints(self.root)
        self.keeps_copies = keeps_copies
        self.git = Git(GIT_SECONDS)
        self.read_until = time.monotonic() + READING_SECONDS
        self.has_stopped_saving = False
        self.fresh: dict[str, Version] = {}  # those that this look has read
        self.losses: list[Entry] = []
        self.from_git: dict[str, bytes] = {}

    def differences(self, only: list[str] | None = None) -> list[Difference]:
        """Save each file that differs from HEAD, and then compare. Raises NoAnswer."""
        options = (*WITH_HEAD, WITH_UNTRACKED, WITH_IGNORED)
        status = Status.asked(self.git, self.root, options, literally(only or []))
        moved = {} if only else self._follow_head(status)
        known = self.stored.files
        listed = _worth_a_look(status)
        found = []
        for path in self._touched(listed):
            in_head = moved[path][0] if path in moved else status.in_head.get(path, "")
            found.append(self._compare_listed(path, in_head, status))
        ignored = set(status.ignored)
        for path in [path for path in only or known if path in known and path not in listed]:
            found.append(self._compare_unlisted(path, paths.is_among(path, ignored)))
            moved.pop(path, None)
        for path, (before, after) in moved.items():
            if path not in listed:
                found.append(self._difference(path, Version(id=before), Version(id=after), True))
        return [each for each in found if each]

    def _touched(self, listed: Iterable[str]) -> Iterator[str]:
        """Less those whose stamp is as it was. There may be many thousands."""
        known, top = self.stored.files, os.path.join(self.root, "")
        for path in listed:
            try:
                stamp = versions.stamp_of(os.lstat(top + path))
            except OSError:
                stamp = versions.stamp_of(None)
            if not known.get(path, "").startswith(stamp + " "):
                yield path

    def _follow_head(self, status: Status) -> dict[str, tuple[str, str]]:
        view = self.view
        moved = {}
        if view.has_baseline and status.head != view.head:
            moved = history.between(self.git, self.root, view.head, status.head)
        view.head = status.head
        view.ignored = [path for path in status.ignored if not paths.is_byproduct(path)]
        del view.ignored[MOST_IGNORED:]
        return moved

    def _compare_listed(self, path: str, in_head: str, status: Status) -> Difference | None:
        on_disk = None if path in status.absent else versions.status_of(self.absolute(path))
        packed = self.stored.files.get(path)
        before = Version.unpacked(packed) if packed else Version(id=in_head)
        after = self.read(path, on_disk)
        if not before.is_same_as(on_disk, after):
            difference = self._difference(path, before, after, False)
            difference.is_untracked = path not in status.in_head
            return difference
        after.take_owner_of(before)
        if not packed:  # a commit was taken back, and its content is uncommitted again
            self._take_back(path, after, status.in_head.get(path, ""))
        return None

    def _take_back(self, path: str, version: Version, in_head: str) -> None:
        if packed := self.view.committed.pop(path, None):
            version.take_owner_of(Version.unpacked(packed))
        elif path not in self.view.originals and version.id != in_head:
            version.theirs, version.base = version.id, in_head

    def _compare_unlisted(self, path: str, is_ignored: bool) -> Difference | None:
        """It has been committed, put back or deleted, or is ignored."""
        packed = self.stored.files[path]
        before = Version.unpacked(packed)
        is_plain = paths.is_reached_plainly(self.root, path)
        on_disk = versions.status_of(self.absolute(path)) if is_plain else None
        after = before if before.stamp == versions.stamp_of(on_disk) else self.peek(path, on_disk)
        is_same = before.is_same_as(on_disk, after)
        if is_same and is_ignored and on_disk:
            return None
        del self.stored.files[path]
        if not is_same:
            return self._difference(path, before, after, not is_ignored)
        if before.theirs and len(self.view.committed) < MOST_REMEMBERED:
            self.view.committed[path] = packed
        return None

    def _difference(self, path: str, before: Version, after: Version, is_clean: bool) -> Difference:
        at = versions.changed_at(self.absolute(path))
        return Difference(path=path, before=before, after=after, is_clean=is_clean, at=at)

    def read(self, path: str, on_disk: os.stat_result | None) -> Version:
        """It is saved, and goes into the view when the look is over."""
        self.fresh[path] = version = self.peek(path, on_disk, saves=self.keeps_copies)
        return version

    def peek(self, path: str, on_disk: os.stat_result | None, saves: bool = False) -> Version:
        if on_disk is None:
            return Version(stamp=versions.stamp_of(None))
        version = Version(id=versions.unread_id(on_disk), mode=on_disk.st_mode)
        if time.monotonic() > self.read_until:
            return version
        content = versions.content_of(self.absolute(path), on_disk)
        if content is not None:
            version.id = versions.id_of(content, versions.algorithm_of(self.view.head))
            version.is_saved = saves and self._save(version.id, content)
        # With no stamp, the next look reads it again.
        if versions.is_settled(on_disk) and not (self.has_stopped_saving and content is not None):
            version.stamp = versions.stamp_of(on_disk)
        return version

    def _save(self, identity: str, content: bytes) -> bool:
        if self.has_stopped_saving:
            return False
        try:
            if self.view.saved_bytes + len(content) > MOST_BYTES and not self.points.has(identity):
                self.tidy(int(MOST_BYTES * ROOM_TO_MAKE))
                if self.view.saved_bytes + len(content) > MOST_BYTES:
                    raise OSError(0, FULL)
            self.view.saved_bytes += self.points.save(identity, content)
        except OSError as error:
            self._stop_saving(error)
            return False
        self.view.trouble = ""
        return True

    def _stop_saving(self, error: OSError) -> None:
        self.has_stopped_saving = True
        self.view.trouble = error.strerror or "they cannot be written"

    def tidy(self, most_bytes: int = MOST_BYTES) -> None:
        """Raises OSError."""
        packed = [*self.stored.files.values(), *self.view.stashed.values()]
        in_use = {field for each in packed for field in each.split(" ")[1:]}
        in_use.update(version.id for version in self.fresh.values())
        self.view.saved_bytes = self.points.tidy(in_use, most_bytes)

    def renew(self) -> None:
        """Have every file saved again, so that none expires while it is still in the worktree."""
        self.view.renewed_at = time.time()
        known = self.stored.files
        known.update({path: packed[packed.index(" ") :] for path, packed in known.items()})
        try:
            self.tidy()
        except OSError as error:
            self._stop_saving(error)

    def finish(self) -> None:
        """The journal is written before the view, so that no copy is left unnamed."""
        saved = [
            Entry(
                path=path,
                id=each.id,
                mode=each.mode,
                is_theirs=bool(each.theirs),
                is_as_they_left_it=each.theirs == each.id,
            )
            for path, each in self.fresh.items()
            if each.is_saved
        ]
        try:
            self.points.record(self.losses + saved if self.keeps_copies else [])
        except OSError as error:
            self._stop_saving(error)
            for version in self.fresh.values():
                version.stamp, version.is_saved = "", False
        if self.fresh:
            self._note_fresh()
        self.stored.save()

    def _note_fresh(self) -> None:
        self.stored.files.update({path: each.packed() for path, each in self.fresh.items()})
        unsaved = [path for path in self.view.unsaved if path in self.stored.files]
        unsaved = [path for path in unsaved if path not in self.fresh]
        unsaved += [path for path, each in self.fresh.items() if each.theirs and not each.is_saved]
        self.view.unsaved = unsaved[:MOST_REMEMBERED] if self.keeps_copies else []

    def fetch(self, identities: list[str]) -> None:
        """Ask git at once for those of these contents that no restore point holds."""
        wanted = [each for each in identities if each not in self.from_git]
        missing = [each for each in wanted if not self.points.has(each)]
        self.from_git |= history.contents(self.git, self.root, missing)

    def content(self, identity: str) -> bytes | None:
        """From a restore point, or as it was fetched. None if it is not to be had."""
        if not identity:
            return b""
        return (
            self.from_git[identity] if identity in self.from_git else self.points.content(identity)
        )

    def content_now(self, path: str) -> bytes | None:
        on_disk = versions.status_of(self.absolute(path))
        return versions.content_of(self.absolute(path), on_disk) if on_disk else b""

    def absolute(self, path: str) -> str:
        return os.path.join(self.root, path)


def _worth_a_look(status: Status) -> dict[str, None]:
    """A name that ends in a slash is another repository."""
    listed = [path for path in status.states if path[-1] != "/" and not paths.is_byproduct(path)]
    return dict.fromkeys(listed[:MOST_FILES])
