"""Opening a recorded session of any host, as a stream of moments."""

from __future__ import annotations

import codecs
import json
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from selfsense.base.record import mapping, mappings, string
from selfsense.hosts import table
from selfsense.hosts.moments import Moment, NotATranscript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json

LONGEST_LINE = 64 * 1024 * 1024
BUFFER = 128 * 1024
OPENING_LINES = 200  # a transcript shows what it is within these
# Where hosts name the session to which a file belongs. The first that is there counts.
SESSION_FIELDS = (
    "sessionId",
    "parent_thread_id",
    "source.subagent.thread_spawn.parent_thread_id",
    "id",
)
_DECODER = json.JSONDecoder(strict=False)
EXPORT_OPENINGS = (b'{"header"', b'{"leafId"', b'{"entries"')


class Origin(NamedTuple):
    folder: str = ""  # in which the session worked
    session: str = ""  # its id; in a subagent's file, that of its parent


def origin_of(path: Path) -> Origin:
    """From the first record that names a folder, at its top or in its payload."""
    try:
        for _, record in islice(_exported(path) or Transcript(path).records(), OPENING_LINES):
            for fields in (record, mapping(record.get("payload"))):
                if folder := string(fields.get("cwd")):
                    return Origin(folder, _session_in(fields))
    except (NotATranscript, OSError):
        pass  # reading it will say what is wrong
    return Origin()


def _session_in(fields: dict[str, Any]) -> str:
    for path in SESSION_FIELDS:
        value: object = fields
        for name in path.split("."):
            value = mapping(value).get(name)
        if found := string(value):
            return found
    return ""


class Transcript:
    def __init__(self, path: Path, on_bytes: Callable[[int], None] = lambda _: None) -> None:
        self.path = path
        self.on_bytes = on_bytes
        self.quick_parser: Callable[[bytes], Any] | None = (
            None  # from a library, where there is one
        )
        self.damaged = 0
        self.window = 0  # known once the moments have begun
        self.host = ""  # the same

    def moments(self) -> Iterator[Moment]:
        stream = iter(_exported(self.path) or self.records())
        opening = []
        for line, record in islice(stream, OPENING_LINES):
            opening.append((line, record))
            for host in table.HOSTS:
                if host.transcripts().recognises(record):
                    self.host = host.name
                    self.window = host.transcripts().window_of(self.path)
                    return host.transcripts().moments(chain(opening, stream))
        raise NotATranscript(f"it holds no {table.any_of_them()} records")

    def records(self) -> Iterator[tuple[int, dict[str, Any]]]:
        with self.path.open("rb", buffering=BUFFER) as file:
            if file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
                raise NotATranscript("it is saved as UTF-16; save it as UTF-8")
            file.seek(0)
            number = 0
            any_read = False
            while data := file.readline(LONGEST_LINE):
                if data.endswith(b"\n") or len(data) < LONGEST_LINE:
                    number += 1
                self.on_bytes(len(data))
                for record in self._quickly(data) or self._line(data.decode("utf-8", "replace")):
                    any_read = True
                    yield number, record
                if not any_read and self.damaged > OPENING_LINES:
                    return

    def _quickly(self, data: bytes) -> list[dict[str, Any]]:
        """Nothing, unless the line is one sound record."""
        try:
            record = self.quick_parser(data) if self.quick_parser else None
        except ValueError:
            return []
        return [record] if isinstance(record, dict) else []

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


def _exported(path: Path) -> list[tuple[int, Json]] | None:
    """The entries of OpenClaw's export, numbered from 1 with the header first."""
    with path.open("rb") as file:
        opening = b"".join(file.read(200).removeprefix(codecs.BOM_UTF8).split())
    if not opening.startswith(EXPORT_OPENINGS):
        return None
    if path.stat().st_size > 256 * 1024**2:
        raise NotATranscript("an export is read whole, and this one is over 256 MB")
    try:
        export = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise NotATranscript(f"it is not valid JSON ({error})") from error
    return list(enumerate([mapping(export.get("header")), *mappings(export.get("entries"))], 1))
