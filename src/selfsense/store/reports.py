"""What `report` made of each transcript, kept so that it need not be read again."""

import hashlib
import os
import time
from pathlib import Path

from selfsense.base import files
from selfsense.base.system import folder

VERSION = 3
LARGEST = 256 * 1024 * 1024  # bytes, of all entries together
SECONDS_PER_DAY = 24 * 60 * 60


class Entry:
    """One transcript's. Its first line says what it was made from, and the rest is the result."""

    def __init__(self, transcript: Path, edition: str) -> None:
        """Make it before the transcript is read: one that grows meanwhile is then read again."""
        name = hashlib.sha256(os.fsencode(os.path.realpath(transcript))).hexdigest()
        self.path = Path(_folder(), f"{name}.jsonl")
        self.heading = files.to_json(
            {"version": VERSION, "edition": edition, "file": _state_of(transcript)}
        )

    def read(self) -> bytes:
        """Nothing, if it is missing, is damaged, or was made from anything else."""
        try:
            heading, _, result = files.unsealed(self.path.read_bytes()).partition(b"\n")
            if heading != self.heading:
                return b""
            os.utime(self.path)
        except OSError:
            return b""
        return result

    def write(self, result: bytes) -> None:
        try:
            files.replace(str(self.path), files.sealed(self.heading + b"\n" + result))
        except OSError:
            pass  # the next report is only slower


def expire(keep_days: float) -> None:
    """Delete the entries that no report has used for that long, and the oldest of too many."""
    oldest = time.time() - keep_days * SECONDS_PER_DAY
    room = LARGEST
    for used, size, path in sorted(_entries(), reverse=True):
        room -= size
        if used < oldest or room < 0:
            files.remove(path)


def _entries() -> list[tuple[float, int, str]]:
    found = []
    for path in files.listing(_folder()):
        try:
            status = os.stat(path)
        except OSError:
            continue  # another report has just deleted it
        found.append((status.st_mtime, status.st_size, path))
    return found


def _state_of(transcript: Path) -> list[int]:
    """The time of the last change to its status shows an edit that kept its size and date."""
    try:
        status = transcript.stat()
    except OSError:
        return []
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def _folder() -> str:
    return os.path.join(folder("cache"), "reports")
