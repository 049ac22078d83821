"""What the transcript has gained since the last hook: usage, skills, narration. Never more than its last megabyte."""

from __future__ import annotations

import os
from zlib import crc32

from selfsense import files
from selfsense.engine.events import Compaction, Interrupt, Narration, Usage
from selfsense.hosts.claude_code import records
from selfsense.hosts.fields import content_text, mapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from selfsense.engine.events import Event

USUAL_REACH = 128 * 1024
LONGEST_REACH = 1024 * 1024
MOST_RECORDS = 8
# Quotes inside a JSON string are escaped, so these match only a record's own keys and values.
MARKS = (b'"assistant"', b'"compact_boundary"', f'"{records.SKILL_BODY}'.encode(), f'"{records.INTERRUPTION}'.encode())


def catch_up(path: str, cursor: dict[str, Any], mid_turn: bool) -> list[Event] | None:
    """None if there is no transcript to read."""
    try:
        data = _unread(path, cursor) if os.path.isfile(path) else None
    except OSError:
        data = None
    if data is None:
        return None
    lines = data.split(b"\n")
    events = _events(_records(lines), cursor, mid_turn)
    if b'"usage"' not in data and (
        said := sum(len(line) for line in lines if b'"role"' in line and b'"api-' not in line)
    ):
        events.append(Usage(estimated=said // 4))
    return events


def _unread(path: str, cursor: dict[str, Any]) -> bytes:
    with open(path, "rb") as file:
        size, read_to = os.fstat(file.fileno()).st_size, cursor.get("offset", 0)
        if cursor.get("seam") != _seam(file, read_to):
            read_to = 0  # it has been rewritten, not added to
        for reach in (USUAL_REACH, LONGEST_REACH):
            start = file.seek(max(read_to, size - reach))
            data = file.read(size - start)
            if start == read_to or b'"usage"' in data:
                break
        unfinished = data.rpartition(b"\n")[2]
        if len(unfinished) < LONGEST_REACH // 2 and not _parsed(unfinished):
            data = data.removesuffix(unfinished)  # still being written: leave it for the next hook
        cursor["offset"] = start + len(data)
        cursor["seam"] = _seam(file, cursor["offset"])
    return data


def _seam(file: BinaryIO, offset: int) -> int:
    start = file.seek(max(0, offset - 2048))
    return crc32(file.read(offset - start))


def _parsed(line: bytes) -> dict[str, Any]:
    try:
        return mapping(files.from_json(line))
    except ValueError:
        return {}


def _records(lines: list[bytes]) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    replies = 0
    for line in reversed(lines):
        notable = any(map(line.__contains__, MARKS[1:]))
        if (notable or (replies < MOST_RECORDS and MARKS[0] in line and b'"usage"' in line)) and len(found) < 30:
            found.append(_parsed(line))
            replies += not notable
    return found[::-1]


def _events(found: list[dict[str, Any]], cursor: dict[str, Any], mid_turn: bool) -> list[Event]:
    events: list[Event | None] = []
    for record in found:
        message = mapping(record.get("message"))
        text = content_text(message.get("content"))
        if record.get("isSidechain") and not cursor.get("subagent"):
            continue
        if record.get("subtype") == "compact_boundary":
            events = [event for event in events if not isinstance(event, Usage)]
            size = records.auto_compacted_at(record)
            events.append(Usage(compacted_at=size) if cursor.pop("announced", False) else Compaction(size))
        elif record.get("type") == "assistant":
            if text and mid_turn and message.get("stop_reason") != "end_turn":
                events.append(Narration(text[:4000]))
            if tokens := records.tokens_in_context(message):
                events = [event for event in events if not (isinstance(event, Usage) and event.tokens)]
                events.append(Usage(tokens))
        elif record.get("type") == "user" and text.startswith(records.SKILL_BODY):
            events.append(records.skill_load(text))
        elif record.get("type") == "user" and text.startswith(records.INTERRUPTION):
            events.append(Interrupt())
    return [event for event in events if event]
