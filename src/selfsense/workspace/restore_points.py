"""Copies of a repository's uncommitted files. They lie in our state folder, and so outlast it.

`contents/` has each content whole, under the id that git would give it, and `journal/` has a file
for each day that says whose content it was. Files are only added or deleted, and lines only
appended, so sessions need no lock, and one that is killed harms nothing that came before.
"""

from __future__ import annotations

import json
import os
import time

from selfsense.base import files
from selfsense.base.record import Record
from selfsense.base.repository import git_folder, main_checkout
from selfsense.base.system import DAY, folder
from selfsense.workspace import paths
from selfsense.workspace.contents import algorithm_of, content_of, id_of, status_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.base.git import Git


VERSION = 2
MOST_BYTES = 256 * 1024 * 1024
SECONDS_KEPT = 7 * DAY
BLOCK = 4096  # the least that a file takes up
HEX_DIGITS = frozenset("0123456789abcdef")


class Entry(Record):
    """A line of the journal."""

    version: int = VERSION
    at: float = 0.0
    worktree: str = ""  # nothing for the main checkout; from there, or absolute, for any other
    path: str = ""
    id: str = ""
    mode: int = 0
    is_theirs: bool = False  # some of the person's work is in it
    is_as_they_left_it: bool = False  # and the agent has not edited it since
    lost: str = ""  # how, if this line records its loss; `unknown`, if that was not established
    by_agent: bool = False  # a call of the agent's is proven to have done that
    loss: str = ""  # the id by which the person was told of it, if they were
    is_restored: bool = False  # this line records that it was put back


class About(Record):
    """Whose restore points these are. The inode and the commit know it again after a rename."""

    version: int = VERSION
    repository: str = ""
    inode: int = 0
    commit: str = ""


class RestorePoints:
    def __init__(self, repository: str) -> None:
        """All the worktrees of a repository share them, under the path of its main checkout."""
        self.repository = repository
        self.folder = os.path.join(all_folder(), files.digest(repository))
        self.contents = os.path.join(self.folder, "contents")
        self.journal = os.path.join(self.folder, "journal")

    def save(self, identity: str, content: bytes) -> int:
        """Returns the bytes that this has added. Raises OSError."""
        path = self.path_of(identity)
        if (status := status_of(path)) and status.st_size == len(content):
            os.utime(path)
            return 0
        files.replace(path, content)
        return max(len(content), BLOCK)

    def content(self, identity: str) -> bytes | None:
        """None if it has expired, or is damaged."""
        path = self.path_of(identity)
        status = status_of(path) if self.has(identity) else None
        content = content_of(path, status, MOST_BYTES) if status else None
        if content is None or id_of(content, algorithm_of(identity)) != identity:
            return None
        return content

    def has(self, identity: str) -> bool:
        return HEX_DIGITS.issuperset(identity) and os.path.isfile(self.path_of(identity))

    def record(self, entries: list[Entry], commit: str = "") -> None:
        """`commit` is any of the repository's. Raises OSError."""
        if len(entries) > 100:  # each new session finds the same files again
            known = set(map(_key, entries_in(self._todays_journal())))
            entries = [entry for entry in entries if entry.lost or _key(entry) not in known]
        if not entries:
            return
        if not os.path.exists(self._todays_journal()):
            self._describe(commit)
        for entry in entries:
            entry.at = entry.at or time.time()
            if entry.lost and self.has(entry.id):
                os.utime(self.path_of(entry.id))  # its days are counted from now
        # A line that a full disk has cut short must not take the next one with it.
        lines = "".join(f"\n{json.dumps(entry.stored())}" for entry in entries)
        with open(self._todays_journal(), "ab", opener=files.private) as file:
            file.write(lines.encode())

    def entries(self) -> list[Entry]:
        """Of the contents that are still there, the oldest first."""
        found = [entry for path in files.listing(self.journal) for entry in entries_in(path)]
        return sorted((entry for entry in found if self.has(entry.id)), key=lambda each: each.at)

    def size(self) -> int:
        return sum(size for _, size, _ in self._stored())

    def tidy(self, in_use: set[str], most_bytes: int) -> int:
        """Delete what has expired, and the oldest down to that size. Returns what is left."""
        stored = self._stored()
        size = sum(size for _, size, _ in stored)
        lost = {entry.id for entry in self.entries() if entry.lost} if size > most_bytes else set()
        expired = time.time() - SECONDS_KEPT
        for touched, its_size, path in sorted(stored):
            name = os.path.basename(path)
            is_spare = path.startswith(self.contents) and name not in lost
            if name not in in_use and (touched < expired or (size > most_bytes and is_spare)):
                files.remove(path)
                size -= its_size
        return size

    def follow_a_rename(self, git: Git) -> None:
        """Take over those that were saved while the repository had another path."""
        if os.path.exists(self.folder):
            return
        inode = _inode(self.repository)
        for about in known():
            has_moved = about.inode == inode and not os.path.exists(about.repository)
            if has_moved and git.ask(self.repository, "cat-file", "-t", about.commit):
                os.rename(RestorePoints(about.repository).folder, self.folder)
                self._describe(about.commit)
                return

    def _describe(self, commit: str) -> None:
        about = About(repository=self.repository, inode=_inode(self.repository))
        about.commit = commit or _about(self.folder).commit
        files.replace(os.path.join(self.folder, "about.json"), json.dumps(vars(about)).encode())

    def _stored(self) -> list[tuple[float, int, str]]:
        paths = files.listing(self.contents) + files.listing(self.journal)
        found = [(status_of(path), path) for path in paths]
        return [(each.st_mtime, max(each.st_size, BLOCK), path) for each, path in found if each]

    def path_of(self, identity: str) -> str:
        return os.path.join(self.contents, identity)

    def _todays_journal(self) -> str:
        return os.path.join(self.journal, time.strftime("%Y-%m-%d.jsonl", time.gmtime()))


def all_folder() -> str:
    return os.path.join(folder("state"), "restore-points")


def known() -> list[About]:
    """The repositories that have restore points, whether or not they still exist."""
    return [about for about in map(_about, files.listing(all_folder())) if about.repository]


def expire(seconds: float) -> None:
    """Of repositories that no session has looked at for so long. A look tidies the others."""
    since = time.time() - max(seconds, SECONDS_KEPT)
    for each in files.listing(all_folder()):
        latest = [each, *files.listing(os.path.join(each, "journal"))[-1:]]
        if max(map(os.path.getmtime, latest)) < since:
            import shutil

            shutil.rmtree(each, ignore_errors=True)


def entries_in(path: str, version: int = VERSION) -> Iterator[Entry]:
    """A damaged line, or one of a later release, is passed over."""
    if not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        for line in file:
            try:
                entry = Entry.load(files.from_json(line))
            except ValueError:
                continue
            if entry.version == version:
                yield entry


def _about(store: str) -> About:
    try:
        return About.load(files.read_json(os.path.join(store, "about.json")))
    except (OSError, ValueError):
        return About()


def _inode(path: str) -> int:
    return os.stat(path).st_ino if os.path.exists(path) else 0


def _key(entry: Entry) -> int:
    return hash((entry.worktree, entry.path, entry.id, entry.mode, entry.is_theirs))


# Bringing in version 1 of the restore points, which lay in each worktree's git folder.


def old_folder_of(root: str) -> str:
    return os.path.join(git_folder(root), "selfsense")


def move_in(root: str) -> None:
    """Nothing is deleted before it has arrived, so this may be cut off, and run again.

    Raises OSError.
    """
    old = old_folder_of(root)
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
    name, status = os.path.basename(path), status_of(path)
    if status is None or not HEX_DIGITS.issuperset(name):
        return
    content = content_of(path, status, MOST_BYTES)
    if content is None:
        raise OSError(0, f"{path} cannot be read")
    points.save(name, content)
    os.unlink(path)
