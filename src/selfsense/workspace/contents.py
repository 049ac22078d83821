"""One content of one file: reading it from the disk, and comparing its lines with another's."""

from __future__ import annotations

import os
import re
import stat
import time

from selfsense.base.lists import same_at_start
from selfsense.base.record import Record

LARGEST = 2 * 1024 * 1024  # bytes of a file that is read and saved
UNREAD = "~"  # begins the id of a content that is known only by its size and time
AGAIN = "+"  # before a stamp, it has the next look read the file again
SAME_MOMENT = 0.02  # seconds; a file that is written again so soon may keep its times
# One letter for each, in a packed version.
MARKS = {
    "1": "is_saved",
    "?": "is_unclear",
    "i": "is_ignored",
    "f": "is_filtered",
    "g": "is_generated",
}
READ_FLAGS = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_BINARY", 0)


class Version(Record):
    stamp: str = ""  # while the file has this one, it has not changed
    id: str = ""  # what git would call the content; nothing if there is no file
    mode: int = 0  # 0 if it is known only from git
    is_saved: bool = False
    theirs: str = ""  # the id of the person's own version, if some of their work is in this one
    base: str = ""  # the id of the content to which they added that work
    is_unclear: bool = False  # that work is protected as theirs, but a call may have made it
    is_ignored: bool = False
    is_filtered: bool = False
    is_resized: bool = False  # against git's index; known only to the look that has read it
    is_generated: bool = False  # a program that the agent ran has written it

    def packed(self) -> str:
        """A view may hold many thousands, and only those that have changed are unpacked."""
        marks = "".join(mark for mark, name in MARKS.items() if getattr(self, name)) or "0"
        return f"{self.stamp} {self.id} {self.mode} {marks} {self.theirs} {self.base}"

    @classmethod
    def unpacked(cls, text: str) -> Version:
        stamp, identity, mode, marks, theirs, base = text.split(" ")
        version = cls(stamp=stamp, id=identity, mode=int(mode), theirs=theirs, base=base)
        for mark, name in MARKS.items():
            setattr(version, name, mark in marks)
        return version

    @property
    def is_unread(self) -> bool:
        return self.id.startswith(UNREAD)

    @property
    def size(self) -> int:
        return int(self.stamp.split(":")[2]) if ":" in self.stamp else 0

    @property
    def unread_id(self) -> str:
        """What stands for its content if that is not read. A move leaves it as it is."""
        return f"{UNREAD}{self.size}:{self.stamp.split(':')[1]}" if ":" in self.stamp else self.id

    def is_same_as(self, other: Version) -> bool:
        """Either may not have been read, for its size or for want of time."""
        if self.is_unread or other.is_unread:
            return self.unread_id == other.unread_id
        return self.id == other.id

    def take_owner_of(self, other: Version) -> None:
        self.theirs, self.base, self.is_unclear = other.theirs, other.base, other.is_unclear
        self.is_generated = other.is_generated


def status_of(path: str) -> os.stat_result | None:
    """None unless it is a file or a link."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return None
    return status if stat.S_ISREG(status.st_mode) or stat.S_ISLNK(status.st_mode) else None


def stamp_of(status: os.stat_result | None) -> str:
    return (
        "-" if status is None else f"{status.st_ctime_ns:x}:{status.st_mtime_ns:x}:{status.st_size}"
    )


def is_settled(status: os.stat_result) -> bool:
    return abs(time.time() - status.st_ctime) > SAME_MOMENT


def content_of(path: str, status: os.stat_result, largest: int = LARGEST) -> bytes | None:
    """A link's content is where it points. None if it is too large, or cannot be read."""
    if status.st_size > largest:
        return None
    try:
        if stat.S_ISLNK(status.st_mode):
            return os.readlink(os.fsencode(path))
        with open(os.open(path, READ_FLAGS), "rb", buffering=0) as file:
            return file.readall()
    except OSError:
        return None


def id_of(content: bytes, algorithm: str, kind: bytes = b"blob") -> str:
    import hashlib

    header = b"%s %d\0" % (kind, len(content))
    return hashlib.new(algorithm, header + content, usedforsecurity=False).hexdigest()


def algorithm_of(identity: str) -> str:
    """A repository names everything with the one or the other."""
    return "sha256" if len(identity) == 64 else "sha1"


def changed_at(path: str) -> float:
    """For a file that is gone, the time at which the nearest folder above it last changed."""
    while not os.path.lexists(path) and path != os.path.dirname(path):
        path = os.path.dirname(path)
    try:
        status = os.lstat(path)
    except OSError:
        return 0.0
    return status.st_mtime if os.name == "nt" else status.st_ctime  # there it is the birth


# Whether the lines that somebody wrote are still there. Spacing and punctuation do not count.

NOT_A_WORD = rb"[^\w\n\x80-\xff]+"
WORD = rb"[\w\x80-\xff]+"
TOKEN = rb"[A-Za-z\x80-\xff]+|[0-9]+|[<>=!&|+*/%-]"
CONFLICT_MARKS = rb"(?m)^(?:<{7}|>{7}|\|{7}) .*"
SAMPLE = 200  # lines; each is searched for in a whole file
SHORTEST_SOUGHT = 6  # letters; a shorter line could be part of any other
BINARY_SIGN_REACH = 8000  # bytes, as in git


def is_binary(content: bytes) -> bool:
    return b"\0" in content[:BINARY_SIGN_REACH]


def lines_of(content: bytes) -> list[bytes]:
    """Only the letters and digits of each line that has any."""
    if b"<<<<<<< " in content:
        content = re.sub(CONFLICT_MARKS, b"", content)
    return re.sub(NOT_A_WORD, b"", content).split()


def sample(lines: list[bytes]) -> list[bytes]:
    return lines[:: len(lines) // SAMPLE + 1]


def missing_from(lines: list[bytes], others: list[bytes]) -> list[bytes]:
    """A line that has been wrapped, or joined to the next, is still there."""
    exact, joined = set(others), b"".join(others)
    absent = [line for line in lines if line not in exact]
    return [line for line in absent if len(line) < SHORTEST_SOUGHT or line not in joined]


def without_a_like(lines: list[bytes], others: list[bytes], share: float) -> list[bytes]:
    """Those with which no other line has that share of their start and end in common."""
    return [line for line in lines if not any(_common(line, each) >= share for each in others)]


def _common(line: bytes, other: bytes) -> float:
    start = same_at_start(line, other)
    end = same_at_start(line[start:][::-1], other[start:][::-1])
    return (start + end) / len(line)


def tokens_of(content: bytes) -> list[bytes]:
    """Its words, numbers and operators. A formatter changes none of these."""
    return re.findall(TOKEN, content)


def tokens_changed(before: bytes, after: bytes) -> tuple[set[bytes], set[bytes]]:
    """Those that it now has more often, and those that it has less often."""
    from collections import Counter

    old, new = Counter(before.splitlines()), Counter(after.splitlines())
    removed, added = (b"\n".join(each.elements()) for each in (old - new, new - old))
    old, new = Counter(tokens_of(removed)), Counter(tokens_of(added))
    return set(new - old), set(old - new)


def words_of(content: bytes) -> set[bytes]:
    return set(re.findall(WORD, content))
