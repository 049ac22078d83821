"""Opening a recorded session of either host, as a stream of events."""

from __future__ import annotations

import codecs
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

from selfsense.engine.events import Event

LONGEST_LINE = 64 * 1024 * 1024
OPENING_LINES = 200  # a transcript shows what it is within these
_DECODER = json.JSONDecoder(strict=False)


class NotATranscript(Exception):
    pass


@dataclass
class Moment:
    """The events of what would have been one hook. `agent` is empty for the main thread."""

    line: int
    agent: str
    events: list[Event]


class Transcript:
    def __init__(self, path: Path, on_bytes: Callable[[int], None] = lambda _: None) -> None:
        self.path, self.on_bytes = path, on_bytes
        self.damaged = 0

    def moments(self) -> Iterator[Moment]:
        from selfsense.hosts.claude_code import transcript as claude_code
        from selfsense.hosts.openclaw import transcript as openclaw

        if (export := openclaw.exported(self.path)) is not None:
            yield from openclaw.moments(export)
            return
        stream = self._records()
        opening: list[tuple[int, dict[str, Any]]] = []
        for numbered in islice(stream, OPENING_LINES):
            opening.append(numbered)
            if host := next((host for host in (claude_code, openclaw) if host.recognises(numbered[1])), None):
                yield from host.moments(chain(opening, stream))
                return
        raise NotATranscript("it holds no Claude Code or OpenClaw records")

    def _records(self) -> Iterator[tuple[int, dict[str, Any]]]:
        with self.path.open("rb", buffering=1024 * 1024) as file:
            if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                raise NotATranscript("it is saved as UTF-16; save it as UTF-8")
            file.seek(0)
            number, read = 0, False
            while data := file.readline(LONGEST_LINE):
                number += data.endswith(b"\n") or len(data) < LONGEST_LINE
                self.on_bytes(len(data))
                for record in self._line(data.decode("utf-8", "replace")):
                    read = True
                    yield number, record
                if not read and self.damaged > OPENING_LINES:
                    return

    def _line(self, text: str) -> Iterator[dict[str, Any]]:
        """Two records sometimes share a line."""
        while text := text.lstrip("\ufeff \t\r\n\0"):
            try:
                record, end = _DECODER.raw_decode(text)
            except (ValueError, RecursionError):
                record = None
            if not isinstance(record, dict):
                self.damaged += 1
                return
            yield record
            text = text[end:]


def stamped(events: list[Event], record: dict[str, Any]) -> list[Event]:
    try:
        at = datetime.fromisoformat(str(record.get("timestamp")).replace("Z", "+00:00")).timestamp()
    except (ValueError, OverflowError):
        at = 0.0
    for event in events:
        event.at = at
    return events
