"""Opening a recorded session of any host, as a stream of moments."""

from __future__ import annotations

import codecs
import json
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from selfsense.base import files
from selfsense.base.lists import contains_any
from selfsense.base.record import mapping, mappings, string
from selfsense.hosts import table
from selfsense.hosts.moments import Moment, NotATranscript
from selfsense.ledger.events import Calls, Event, is_unread, unread_call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json

LONGEST_LINE = 64 * 1024 * 1024
BUFFER = 128 * 1024
OPENING_LINES = 200  # a transcript shows what it is within these
# Where hosts name the session to which a file belongs. The first that is there counts.
SESSION_FIELDS = (
    "parentID",
    "sessionId",
    "parent_thread_id",
    "source.subagent.thread_spawn.parent_thread_id",
    "id",
)
_DECODER = json.JSONDecoder(strict=False)
EXPORT_OPENINGS = (b'{"header"', b'{"leafId"', b'{"entries"', b'{"info"', b'{"messages"')
SIGNS_OF_A_CALL = ('"tool_use"', '"tool_result"', '_call"', '_call_output"', '"toolCall')


class Origin(NamedTuple):
    folder: str = ""  # in which the session worked
    session: str = ""  # its id; in a subagent's file, that of its parent


def origin_of(path: Path) -> Origin:
    """From the first record that names a folder, at its top or in its payload."""
    session = ""
    try:
        for _, record in islice(Transcript(path).numbered(), OPENING_LINES):
            for fields in (record, mapping(record.get("payload"))):
                session = session or string(fields.get("sessionId"))
                if folder := string(fields.get("cwd") or fields.get("directory")):
                    return Origin(folder, _session_in(fields))
    except (NotATranscript, OSError):
        pass  # reading it will say what is wrong
    return _origin_beside(path, session)


def _origin_beside(path: Path, session: str) -> Origin:
    """Gemini CLI names the project in a file above its chats, and a subagent's parent by folder."""
    for chats in [each for each in path.parents if each.name == "chats"][:1]:
        folder = files.first_line(str(chats.with_name(".project_root")))
        return Origin(folder, session if path.parent == chats else path.parent.name)
    return Origin()


def found_in(path: Path) -> list[Path]:
    """The sessions in a folder or a database. A database's are named as if it were a folder."""
    if not path.is_dir():
        return _database().sessions_in(path) if _is_a_database(path) else [path]
    inside = sorted(filter(_may_hold_a_session, path.rglob("*")))
    return [session for file in inside for session in found_in(file)]


def _may_hold_a_session(path: Path) -> bool:
    suffix = path.suffix.lower() if path.is_file() else ""
    is_a_database = suffix == ".db" and path.name.startswith("opencode")
    return suffix == ".jsonl" or is_a_database or (suffix == ".json" and _is_an_export(path))


def _is_a_database(path: Path) -> bool:
    return path.is_file() and files.read(str(path), 16) == b"SQLite format 3\0"


def _database() -> Any:
    return table.host_named("opencode").part("database")


def state_of(path: Path) -> list[int]:
    """Its size, when it was written in nanoseconds, and more by which a change is seen.

    A host may delete an old one at any time, which then has only zeros.
    """
    try:
        if _is_a_database(path.parent):
            return list(_database().size_and_time(path))
        status = path.stat()
    except (OSError, NotATranscript):
        return [0, 0]
    return [status.st_size, status.st_mtime_ns, status.st_ctime_ns]


def is_stored(path: Path) -> bool:
    """Unlike a pipe, it can be read more than once."""
    return path.is_file() or _is_a_database(path.parent)


def _is_an_export(path: Path) -> bool:
    """One JSON object, and not JSON Lines."""
    opening = b"".join(files.read(str(path), 1000).removeprefix(codecs.BOM_UTF8).split())
    has_messages = opening.startswith(b'{"sessionId"') and b'"messages":[' in opening
    return has_messages or opening.startswith(EXPORT_OPENINGS)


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
        self.damaged_calls = 0  # since the last moment
        self.window = 0  # known once the moments have begun
        self.host = ""  # the same

    def moments(self) -> Iterator[Moment]:
        stream = self.numbered()
        opening = []
        for line, record in islice(stream, OPENING_LINES):
            opening.append((line, record))
            for host in table.HOSTS:
                if host.transcripts().recognises(record):
                    self.host = host.name
                    self.window = host.transcripts().window_of(self.path)
                    return self._with_the_unread(host.transcripts().moments(chain(opening, stream)))
        raise NotATranscript(f"it holds no {table.any_of_them()} records")

    def _with_the_unread(self, moments: Iterator[Moment]) -> Iterator[Moment]:
        """Where such a call lay in its batch is not known, so it may have been the last."""
        for moment in moments:
            unread = [*filter(is_unread, moment.events), *self._take_damaged_calls()]
            rest = [event for event in moment.events if not is_unread(event)]
            if unread and rest and isinstance(rest[-1], Calls):
                yield Moment(moment.line, moment.agent, rest)
                rest = []
            yield Moment(moment.line, moment.agent, unread + rest) if unread else moment
        if self.damaged_calls:
            yield Moment(0, "", self._take_damaged_calls())

    def _take_damaged_calls(self) -> list[Event]:
        taken, self.damaged_calls = self.damaged_calls, 0
        return [unread_call() for _ in range(taken)]

    def numbered(self) -> Iterator[tuple[int, Json]]:
        if _is_a_database(self.path.parent):
            return enumerate(_database().records_of(self.path), 1)
        is_whole = self.path.is_file() and _is_an_export(self.path)
        return iter(_exported(self.path)) if is_whole else self.records()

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
                self.damaged_calls += contains_any(text, SIGNS_OF_A_CALL)
                return
            yield record
            text = text[end:]


def _exported(path: Path) -> list[tuple[int, Json]]:
    """Its entries or messages, numbered from 1 with its header first."""
    if path.stat().st_size > 256 * 1024**2:
        raise NotATranscript("an export is read whole, and this one is over 256 MB")
    try:
        export = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise NotATranscript(f"it is not valid JSON ({error})") from error
    listed = mappings(export.pop("entries", None) or export.pop("messages", None))
    return list(
        enumerate([mapping(export.get("header") or export.get("info") or export), *listed], 1)
    )
