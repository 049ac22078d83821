"""A recorded session is read as moments: the events of what would have been one hook."""

from __future__ import annotations

import os
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from selfsense.base.record import both_ends, number
from selfsense.base.system import folder
from selfsense.engine.firing import LONGEST_NARRATION
from selfsense.ledger.events import Event, Narration, Reply, Usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from tiktoken import Encoding


class NotATranscript(Exception):
    pass


@dataclass
class Moment:
    line: int
    agent: str  # empty for the main thread
    events: list[Event]

    def __post_init__(self) -> None:
        for event in self.events:
            event.line = self.line


def stamped(events: list[Event], record: dict[str, Any]) -> list[Event]:
    """With the record's time."""
    written = record.get("timestamp")
    try:
        at = (
            number(written) / 1000
            or datetime.fromisoformat(str(written).replace("Z", "+00:00")).timestamp()
        )
    except (ValueError, OverflowError):
        at = 0.0
    for event in events:
        event.at = at
    return events


def of_a_step(text: str, tokens: int, made: list[Event], is_last: bool) -> list[Event]:
    """One response of the model: its calls with their narration, or its reply."""
    usage: list[Event] = [Usage(tokens=tokens)] if tokens else []
    if made:
        return [*usage, Narration(text=text[:LONGEST_NARRATION]), *made]
    return [*usage, Reply(text=both_ends(text), may_continue=True)] if is_last and text else usage


# Estimating tokens for a recorded session with no usage in it. Downloads only when told to.

SAMPLE = 20_000  # characters; the rest of a long text is taken to be like its start
BYTES_PER_TOKEN = 4  # the usual rule of thumb
FETCHED_MARKER = "fetched"


def estimated_tokens(text: str) -> int:
    encoding = _encoding()
    if encoding is None or not text:
        return len(text.encode("utf-8", "replace")) // BYTES_PER_TOKEN
    sample = text[:SAMPLE]
    sample_tokens = len(encoding.encode(sample, disallowed_special=()))
    return sample_tokens * len(text) // len(sample)


def has_vocabulary() -> bool:
    if not (_folder() / FETCHED_MARKER).exists():
        return False
    return any(path.name != FETCHED_MARKER for path in _folder().iterdir())


def fetch_vocabulary() -> None:
    _load()
    (_folder() / FETCHED_MARKER).touch()


@cache
def _encoding() -> Encoding | None:
    return _load() if has_vocabulary() else None


def _folder() -> Path:
    return Path(folder("cache"), "tiktoken")


def _load() -> Encoding:
    import tiktoken

    os.environ["TIKTOKEN_CACHE_DIR"] = str(_folder())
    return tiktoken.get_encoding("cl100k_base")
