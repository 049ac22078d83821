"""Stories from the cache, where they are still true."""

import hashlib
from pathlib import Path

from selfsense import __version__
from selfsense.base import bundle
from selfsense.base.display import printable
from selfsense.config.schema import Settings
from selfsense.readers import tokens
from selfsense.store.reports import Entry
from selfsense.views.replay import Replay
from selfsense.views.report.story import AS_JSON, Story
from selfsense.views.report.telling import tell


def edition(settings: Settings) -> str:
    """All that a story depends on, besides its transcript."""
    digest = hashlib.sha256(f"{__version__} {tokens.has_vocabulary()}".encode())
    digest.update(settings.model_dump_json().encode())
    # A clone or a plugin changes between releases too.
    for source in sorted(bundle.PACKAGE.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


def recall(path: Path, edition: str) -> bytes:
    """Nothing, if the entry is missing, out of date or damaged."""
    return Entry(path, edition).read()


def tell_and_keep(edition: str, run: Replay) -> list[tuple[Path, bytes]]:
    path = run.transcript.path
    entry = Entry(path, edition)
    data = AS_JSON.dump_json(tell(run), exclude_defaults=True)
    if edition:
        entry.write(data)
    return [(path, data)]


def story_in(data: bytes, path: Path) -> Story:
    story = AS_JSON.validate_json(data)
    story.file = printable(str(path))
    return story
