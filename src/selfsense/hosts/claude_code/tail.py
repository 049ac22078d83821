"""What the transcript has gained since the last hook: usage, skills, narration. Never more than its last megabyte."""

from __future__ import annotations

import os

from selfsense import fastjson
from selfsense.engine.events import Compaction, Interrupt, Narration, Usage
from selfsense.hosts.claude_code import records
from selfsense.hosts.fields import content_text, mapping

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.engine.events import Event

USUAL_REACH = 128 * 1024
LONGEST_REACH = 1024 * 1024
MOST_RECORDS = 8
# Quotes inside a JSON string are escaped, so these match only a record's own keys and values.
MARKS = (b'"assistant"', b'"compact_boundary"', f'"{records.SKILL_BODY}'.encode(), f'"{records.INTERRUPTION}'.encode())


def catch_up(path: str, cursor: dict[str, Any], mid_turn: bool) -> list[Event] | None:
    """None if there is no transcript to read."""
    if not os.path.isfile(path):
        return None
    size, read_to = os.path.getsize(path), cursor.get("offset", 0)
    read_to = read_to if read_to <= size else 0
    with open(path, "rb") as file:
        for reach in (USUAL_REACH, LONGEST_REACH):
            start = file.seek(max(read_to, size - reach))
            data = file.read(size - start)
            if start == read_to or b'"usage"' in data:
                break
    *lines, unfinished = data.split(b"\n")
    cursor["offset"] = size - min(len(unfinished), LONGEST_REACH // 2)
    events = _events(_records([*lines, unfinished]), cursor, mid_turn)
    if b'"usage"' not in data and (
        said := sum(len(line) for line in lines if b'"role"' in line and b'"api-' not in line)
    ):
        events.append(Usage(estimated=said // 4))
    return events


def _records(lines: list[bytes]) -> list[dict[str, Any]]:
    found: list[dict[str, Any]] = []
    replies = 0
    for line in reversed(lines):
        notable = any(map(line.__contains__, MARKS[1:]))
        if (notable or (replies < MOST_RECORDS and MARKS[0] in line and b'"usage"' in line)) and len(found) < 30:
            try:
                found.append(mapping(fastjson.loads(line)))
            except ValueError:
                continue  # cut by our reach, or still being written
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
