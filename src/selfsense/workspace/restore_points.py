"""Copies of a worktree's uncommitted files, in `selfsense/` in its git folder.

`contents/` has each content whole, under the id that git would give it, and `journal/` has a file
for each day that says whose content it was. Files are only added or deleted, and lines only
appended, so sessions need no lock, and one that is killed harms nothing that came before.
"""

from __future__ import annotations

import errno
import json
import os
import time

from selfsense.base import files
from selfsense.base.record import Record
from selfsense.base.repository import git_folder
from selfsense.workspace import version as versions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

VERSION = 1
MOST_BYTES = 256 * 1024 * 1024
SECONDS_KEPT = 7 * 24 * 3600
BLOCK = 4096  # the least that a file takes up
MANY_ENTRIES = 100
HEX_DIGITS = frozenset("0123456789abcdef")
APPENDING = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_NOFOLLOW", 0)


class Entry(Record):
    """A line of the journal."""

    version: int = VERSION
    at: float = 0.0
    path: str = ""
    id: str = ""
    mode: int = 0
    is_theirs: bool = False  # some of the person's work is in it
    is_as_they_left_it: bool = False  # and the agent has not edited it since
    lost: str = ""  # how, if this line records its loss: deleted, replaced or discarded
    by_agent: bool = False  # a call of the agent's explains that loss


class RestorePoints:
    def __init__(self, root: str) -> None:
        self.folder = os.path.join(git_folder(root), "selfsense")
        self.contents = os.path.join(self.folder, "contents")
        self.journal = os.path.join(self.folder, "journal")
        self.is_checked = False

    def save(self, identity: str, content: bytes) -> int:
        """Returns the bytes that this has added. Raises OSError."""
        self._check_folders()
        path = self._path(identity)
        if (status := versions.status_of(path)) and status.st_size == len(content):
            os.utime(path)
            return 0
        files.replace(path, content)
        return max(len(content), BLOCK)

    def content(self, identity: str) -> bytes | None:
        """None if it has expired, or is damaged."""
        path = self._path(identity)
        status = versions.status_of(path) if self.has(identity) else None
        content = versions.content_of(path, status, MOST_BYTES) if status else None
        if content is None or versions.id_of(content, versions.algorithm_of(identity)) != identity:
            return None
        return content

    def has(self, identity: str) -> bool:
        return HEX_DIGITS.issuperset(identity) and os.path.isfile(self._path(identity))

    def record(self, entries: list[Entry]) -> None:
        """Raises OSError."""
        if len(entries) > MANY_ENTRIES:  # each new session finds the same files again
            known = set(map(_key, _entries_in(self._todays_journal())))
            entries = [entry for entry in entries if entry.lost or _key(entry) not in known]
        if not entries:
            return
        self._check_folders()
        for entry in entries:
            entry.at = round(time.time(), 3)
            if entry.lost and self.has(entry.id):
                os.utime(self._path(entry.id))  # its days are counted from now
        # A line that a full disk has cut short must not take the next one with it.
        lines = "".join(f"\n{json.dumps(entry.stored())}" for entry in entries)
        with open(files.private(self._todays_journal(), APPENDING), "wb") as file:
            file.write(lines.encode())

    def entries(self) -> list[Entry]:
        """Of the contents that are still there, the oldest first."""
        found = [entry for path in files.listing(self.journal) for entry in _entries_in(path)]
        return [entry for entry in found if self.has(entry.id)]

    def size(self) -> int:
        return sum(size for _, size, _ in self._stored())

    def tidy(self, in_use: set[str], most_bytes: int = MOST_BYTES) -> int:
        """Delete what has expired, and the oldest down to that size. Returns what is left."""
        self._check_folders()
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

    def _stored(self) -> list[tuple[float, int, str]]:
        paths = files.listing(self.contents) + files.listing(self.journal)
        found = [(versions.status_of(path), path) for path in paths]
        return [(each.st_mtime, max(each.st_size, BLOCK), path) for each, path in found if each]

    def _check_folders(self) -> None:
        """The agent can write there, and must not be able to steer our writes elsewhere."""
        if self.is_checked:
            return
        is_in_git = os.path.isfile(os.path.join(os.path.dirname(self.folder), "HEAD"))
        if not is_in_git or any(map(os.path.islink, (self.folder, self.contents, self.journal))):
            raise OSError(errno.ENOTDIR, "their folder is a link, or is not in git's")
        self.is_checked = True

    def _path(self, identity: str) -> str:
        return os.path.join(self.contents, identity)

    def _todays_journal(self) -> str:
        return os.path.join(self.journal, time.strftime("%Y-%m-%d.jsonl", time.gmtime()))


def _key(entry: Entry) -> int:
    return hash((entry.path, entry.id, entry.mode, entry.is_theirs))


def _entries_in(path: str) -> Iterator[Entry]:
    """A damaged line, or one of a later release, is passed over."""
    if not os.path.isfile(path):
        return
    with open(path, "rb") as file:
        for line in file:
            try:
                entry = Entry.load(files.from_json(line))
            except ValueError:
                continue
            if entry.version == VERSION:
                yield entry
