"""Stories from the cache, where they are still true."""

import hashlib
import heapq
import zlib
from pathlib import Path

from selfsense import __version__
from selfsense.base import bundle
from selfsense.base.display import printable
from selfsense.config.schema import Settings
from selfsense.hosts.moments import has_vocabulary
from selfsense.store.reports import Entry
from selfsense.views.replay import Replay
from selfsense.views.report.story import AS_JSON, Story
from selfsense.views.report.telling import tell

QUICKLY = 1
MOST_KEPT_WHOLE = 300  # of the sessions with no problem, the latest


def edition(settings: Settings) -> str:
    """All that a story depends on, besides its transcript."""
    digest = hashlib.sha256(f"{__version__} {has_vocabulary()}".encode())
    digest.update(repr(settings).encode())
    # A clone or a plugin changes between releases too.
    for source in sorted(bundle.PACKAGE.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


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
