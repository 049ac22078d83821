"""One worktree as one session knows it: saving its files, and finding how they have changed."""

from __future__ import annotations

import os
import time

from selfsense.base.git import Git
from selfsense.base.record import Record
from selfsense.base.repository import main_checkout
from selfsense.workspace import history, paths
from selfsense.workspace.contents import (
    AGAIN,
    Version,
    algorithm_of,
    changed_at,
    content_of,
    id_of,
    is_settled,
    stamp_of,
    status_of,
)
from selfsense.workspace.restore_points import BLOCK, MOST_BYTES, Entry, RestorePoints
from selfsense.workspace.status import (
    WITH_HEAD,
    WITH_IGNORED,
    WITH_UNTRACKED,
    Status,
    in_a_crowd,
    literally,
    notes_in_ignored_folders,
    under_a_filter,
    worth_a_look,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from selfsense.workspace.view import View, ViewFile


# Which contents a look copies, within the room that the restore points may take.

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


READING_SECONDS = 3  # what is left then waits for the next look
MOST_REMEMBERED = 300  # versions that have gone into commits


class Difference(Record):
    """A file's content is not what it was at the last look."""

    path: str = ""
    before: Version = Version()
    after: Version = Version()
    is_clean: bool = False  # it is now as HEAD has it
    is_untracked: bool = False
    is_staged: bool = False  # or in conflict; saving a file makes it neither
    was_in_a_stash: bool = False  # and not in the file
    at: float = 0.0

    @property
    def is_ignored(self) -> bool:
        return self.after.is_ignored or (self.before.is_ignored and not self.after.id)


class Worktree:
    def __init__(self, stored: ViewFile, keeps_copies: bool) -> None:
        self.root = stored.root
        self.stored = stored
        self.view = stored.view
        self.is_gone = not os.path.exists(os.path.join(self.root, ".git"))
        if not self.is_gone or not self.view.repository:
            self.view.repository = self.root if self.is_gone else main_checkout(self.root)
        self.asked_in = self.view.repository if self.is_gone else self.root  # about commits
        self.points = RestorePoints(self.view.repository)
        self.saver = Saver(self.points, self.view, self._ids_in_use)
        self.keeps_copies = keeps_copies
        self.git = Git(3)
        self.read_until = time.monotonic() + READING_SECONDS
        self.fresh: dict[str, Version] = {}  # those that this look has read
        self.entries: list[Entry] = []  # for the journal, besides those
        self.from_git: dict[str, bytes] = {}
        self.branch = ""  # if this look has asked

    def differences(self, only: list[str] | None = None) -> list[Difference]:
        """Save each file that differs from HEAD, and then compare. Raises NoAnswer."""
        status = self._status(only)
        moved = {} if only or self.is_gone else self._follow_head(status)
        if not only and not self.view.has_baseline:
            self.view.ignored_notes = notes_in_ignored_folders(status)
        listed = worth_a_look(status, self.view.ignored_notes)
        found = list(self._compare_all_listed(listed, status, moved))
        found += self._compare_the_rest(only, listed, status, moved)
        return list(filter(None, found))

    def _compare_the_rest(
        self,
        only: list[str] | None,
        listed: dict[str, None],
        status: Status,
        moved: dict[str, tuple[str, str]],
    ) -> Iterator[Difference | None]:
        known, ignored = self.stored.files, set(status.ignored)
        for path in [path for path in only or known if path in known and path not in listed]:
            yield self._compare_unlisted(path, paths.is_among(path, ignored))
            moved.pop(path, None)
        for path, (before, after) in moved.items():
            if path not in listed:
                yield self._difference(path, Version(id=before), Version(id=after), True)

    def _status(self, only: list[str] | None) -> Status:
        if self.is_gone:
            return Status(self.root)
        options = (*WITH_HEAD, WITH_UNTRACKED, WITH_IGNORED)
        status = Status.asked(self.git, self.root, options, literally(only or []))
        self.branch = status.branch
        # Asked about one file of an ignored folder, an older git names nothing.
        status.ignored += [path for path in only or [] if path in self.view.ignored_notes]
        for path, identity in self.view.hidden.items():
            if not only or path in only:
                status.states.setdefault(path, ".M")
                status.in_head.setdefault(path, identity)
        return status

    def _compare_all_listed(
        self, listed: Iterable[str], status: Status, moved: dict[str, tuple[str, str]]
    ) -> Iterator[Difference | None]:
        touched = self._touched(listed)
        filtered = under_a_filter(self.git, self.root, list(touched))
        crowd = in_a_crowd(listed) if touched else set()
        for path in sorted(touched, key=lambda path: (path in crowd, touched[path])):
            on_disk = None if path in status.absent else status_of(self.absolute(path))
            # A filter may be there to keep the plain text off the disk, or large files out of git.
            after = self.read(path, on_disk, path not in filtered, path in crowd)
            after.is_ignored = path not in status.states
            after.is_filtered = path in filtered
            after.is_resized = path in status.resized
            in_head = moved[path][0] if path in moved else status.in_head.get(path, "")
            yield self._compare_listed(path, after, in_head, status)

    def _touched(self, listed: Iterable[str]) -> dict[str, int]:
        """Their sizes, less those whose stamp is as it was. There may be many thousands."""
        known, top = self.stored.files, os.path.join(self.root, "")
        sizes = {}
        for path in listed:
            try:
                on_disk = os.lstat(top + path)
            except OSError:
                on_disk = None
            if not known.get(path, "").startswith(stamp_of(on_disk) + " "):
                sizes[path] = on_disk.st_size if on_disk else 0
        return sizes

    def _follow_head(self, status: Status) -> dict[str, tuple[str, str]]:
        view = self.view
        moved = {}
        if view.has_baseline and status.head != view.head:
            moved = history.between(self.git, self.root, view.head, status.head)
        view.head = status.head
        view.ignored = [path for path in status.ignored if not paths.is_byproduct(path)]
        del view.ignored[2000:]
        return moved

    def _compare_listed(
        self, path: str, after: Version, in_head: str, status: Status
    ) -> Difference | None:
        packed = self.stored.files.get(path)
        before = Version.unpacked(packed) if packed else Version(id=in_head)
        now_in_head = status.in_head.get(path, "")
        # Git may have changed its line ends on the way into a commit, and so its id.
        is_untouched = not packed and in_head != now_in_head and self._is_older_than_the_look(path)
        if before.is_same_as(after) or (is_untouched and in_head and after.id):
            after.take_owner_of(before)
            if not packed:  # a commit was taken back, and its content is uncommitted again
                self._take_back(path, after, now_in_head)
            return None
        difference = self._difference(path, before, after, after.id == now_in_head != "")
        difference.is_untracked = path not in status.in_head
        difference.is_staged = status.states.get(path, ".")[0] not in ".?"
        return difference

    def _is_older_than_the_look(self, path: str) -> bool:
        return changed_at(self.absolute(path)) < self.view.looked_at

    def _take_back(self, path: str, version: Version, in_head: str) -> None:
        if packed := self.view.committed.pop(path, None):
            version.take_owner_of(Version.unpacked(packed))
        elif path not in self.view.originals and version.id != in_head:
            version.theirs, version.base = version.id, in_head

    def _compare_unlisted(self, path: str, is_ignored: bool) -> Difference | None:
        """It has been committed, put back or deleted, or lies in an ignored folder."""
        packed = self.stored.files[path]
        before = Version.unpacked(packed)
        is_plain = paths.is_reached_plainly(self.root, path)
        on_disk = status_of(self.absolute(path)) if is_plain else None
        is_untouched = before.stamp == stamp_of(on_disk)
        after = before if is_untouched else self._version(path, on_disk)[0]
        is_same = before.is_same_as(after)
        if is_same and is_ignored and on_disk:
            return None
        del self.stored.files[path]
        if not is_same:
            after.is_ignored = is_ignored
            return self._difference(path, before, after, not is_ignored)
        if before.theirs and not self.is_gone and len(self.view.committed) < MOST_REMEMBERED:
            self.view.committed[path] = packed
        return None

    def _difference(self, path: str, before: Version, after: Version, is_clean: bool) -> Difference:
        at = changed_at(self.absolute(path))
        return Difference(path=path, before=before, after=after, is_clean=is_clean, at=at)

    def read(
        self,
        path: str,
        on_disk: os.stat_result | None,
        may_copy: bool = True,
        is_one_of_many: bool = False,
    ) -> Version:
        """It is saved, and goes into the view when the look is over."""
        version, content = self._version(path, on_disk)
        if content is not None and may_copy and self.keeps_copies:
            version.is_saved = self.saver.save(version.id, content, is_one_of_many)
            version.stamp = AGAIN * self.saver.has_failed + version.stamp
        self.fresh[path] = version
        return version

    def keep(self, path: str, version: Version) -> None:
        """Save a content that was fetched from git, which is about to lose it."""
        content = self.from_git.get(version.id)
        if content is not None and self.keeps_copies and self.saver.save(version.id, content):
            self.entries.append(self.entry(path, version))

    def peek(self, path: str) -> Version:
        """As it is now. It is not saved."""
        return self._version(path, status_of(self.absolute(path)))[0]

    def _version(self, path: str, on_disk: os.stat_result | None) -> tuple[Version, bytes | None]:
        if on_disk is None:
            return Version(stamp=stamp_of(None)), None
        stamp = stamp_of(on_disk)
        version = Version(stamp=AGAIN + stamp, mode=on_disk.st_mode)
        version.id = version.unread_id
        if time.monotonic() > self.read_until:
            return version, None
        content = content_of(self.absolute(path), on_disk)
        if content is not None:
            version.id = id_of(content, algorithm_of(self.view.head))
        if is_settled(on_disk):
            version.stamp = stamp
        return version, content

    def _ids_in_use(self) -> set[str]:
        packed = [*self.stored.files.values(), *self.view.stashed.values()]
        in_use = {field for each in packed for field in each.split(" ")[1:]}
        return in_use.union(version.id for version in self.fresh.values())

    def renew(self) -> None:
        """Have every file saved again, so that none expires while it is still in the worktree."""
        self.view.renewed_at = time.time()
        self.view.is_full = False
        known = self.stored.files
        known.update({path: AGAIN + packed.lstrip(AGAIN) for path, packed in known.items()})
        self.saver.tidy()

    def entry(self, path: str, version: Version) -> Entry:
        return Entry(
            worktree=paths.name_of_worktree(self.root, self.view.repository),
            path=path,
            id=version.id,
            mode=version.mode,
            is_theirs=bool(version.theirs),
            is_as_they_left_it=version.theirs == version.id,
        )

    def finish(self) -> None:
        """The journal is written before the view, so that no copy is left unnamed."""
        saved = [self.entry(path, each) for path, each in self.fresh.items() if each.is_saved]
        try:
            self.points.record(self.entries + saved if self.keeps_copies else [], self.view.head)
        except OSError as error:
            self.saver.fail(error)
            for version in self.fresh.values():
                version.stamp, version.is_saved = AGAIN + version.stamp, False
        if self.fresh:
            self.stored.files.update({path: each.packed() for path, each in self.fresh.items()})
        self.stored.save()

    def fetch(self, identities: list[str]) -> None:
        """Ask git at once for those of these contents that no restore point holds."""
        wanted = [each for each in identities if each not in self.from_git]
        missing = [each for each in wanted if not self.points.has(each)]
        self.from_git |= history.contents(self.git, self.asked_in, missing)

    def content(self, identity: str) -> bytes | None:
        """From a restore point, or as it was fetched. None if it is not to be had."""
        if not identity:
            return b""
        return (
            self.from_git[identity] if identity in self.from_git else self.points.content(identity)
        )

    def content_now(self, path: str) -> bytes | None:
        on_disk = status_of(self.absolute(path))
        return content_of(self.absolute(path), on_disk) if on_disk else b""

    def paths_by_id(self) -> dict[str, list[str]]:
        """Of the files that differ from HEAD."""
        known = {path: each.split(" ")[1] for path, each in self.stored.files.items()}
        known |= {path: each.id for path, each in self.fresh.items()}
        found: dict[str, list[str]] = {}
        for path, identity in known.items():
            if identity:
                found.setdefault(identity, []).append(path)
        return found

    def has_a_twin(self, path: str, version: Version) -> bool:
        """The main checkout has that very content there, as with a `.env` that was copied in."""
        twin = os.path.join(self.view.repository, path)
        is_linked = os.path.realpath(self.root) != self.view.repository
        return is_linked and version.is_same_as(self.peek(twin))

    def absolute(self, path: str) -> str:
        """Git writes slashes, which on Windows must be turned for paths to compare."""
        return os.path.normpath(os.path.join(self.root, path))
