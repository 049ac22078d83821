"""What `report` made of each transcript, kept so that it need not be read again."""

import hashlib
import heapq
import os
import time
import zlib
from pathlib import Path

from selfsense.base import files
from selfsense.base.display import printable
from selfsense.base.system import DAY, folder
from selfsense.config.schema import Settings
from selfsense.hosts.moments import has_vocabulary
from selfsense.hosts.transcripts import state_of
from selfsense.report.replay import Replay
from selfsense.report.story import AS_JSON, Story
from selfsense.report.timeline import tell

VERSION = 3
# Raise this with any change to what a story says or masks. A test watches for many such changes.
ANALYSIS = 1
LARGEST = 256 * 1024 * 1024  # bytes, of all entries together


class Entry:
    """One transcript's. Its first line says what it was made from, and the rest is the result."""

    def __init__(self, transcript: Path, edition: str) -> None:
        """Make it before the transcript is read: one that grows meanwhile is then read again."""
        name = hashlib.sha256(os.fsencode(os.path.realpath(transcript))).hexdigest()
        self.path = Path(_folder(), f"{name}.jsonl")
        self.heading = files.to_json(
            {"version": VERSION, "edition": edition, "file": state_of(transcript)}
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
    oldest = time.time() - keep_days * DAY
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


def _folder() -> str:
    return os.path.join(folder("cache"), "reports")


# Stories from the cache, where they are still true.

QUICKLY = 1
MOST_KEPT_WHOLE = 300  # of the sessions with no problem, the latest


def edition(settings: Settings) -> str:
    """All that a story depends on, besides its transcript."""
    return hashlib.sha256(f"{ANALYSIS} {has_vocabulary()} {settings!r}".encode()).hexdigest()


def recall(path: Path, edition: str) -> bytes:
    """Packed, as all of them wait in memory. Empty if the entry is missing, old or damaged."""
    data = Entry(path, edition).read()
    return zlib.compress(data, QUICKLY) if data else b""


def tell_and_keep(edition: str, run: Replay) -> list[tuple[Path, bytes]]:
    path = run.transcript.path
    entry = Entry(path, edition)
    data = AS_JSON.dump_json(tell(run), exclude_defaults=True)
    if edition:
        entry.write(data)
    return [(path, zlib.compress(data, QUICKLY))]


def stories_in(packed: dict[Path, bytes], order: list[Path]) -> dict[Path, Story]:
    """Whole replies and commands are half of a page, so older healthy sessions go without."""
    stories: dict[Path, Story] = {}
    whole: list[tuple[float, Path]] = []
    for path in filter(packed.__contains__, order):
        stories[path] = story = AS_JSON.validate_json(zlib.decompress(packed.pop(path)))
        story.file = printable(str(path))
        if not story.problems():
            heapq.heappush(whole, (story.ended, path))
        if len(whole) > MOST_KEPT_WHOLE:
            stories[heapq.heappop(whole)[1]].shorten()
    return stories
