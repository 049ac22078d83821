"""What the transcript has gained since the last hook: usage, skills and narration."""

from __future__ import annotations

import os
from zlib import crc32

from selfsense.base import files
from selfsense.base.record import blocks, content_text, mapping, string
from selfsense.engine.firing import CHARACTERS_PER_TOKEN, LONGEST_ID, LONGEST_NARRATION
from selfsense.hosts.claude_code import records
from selfsense.hosts.claude_code.records import feedback_in, rewinds_shown_by
from selfsense.ledger.events import Compaction, Event, Interrupt, Narration, Usage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO

# How far back from the end it is read: further only if no usage was found.
USUAL_REACH = 128 * 1024
LONGEST_REACH = 1024 * 1024
CHECKED_BYTES = 2048
MOST_REPLIES = 8
MOST_RECORDS = 30
# Quotes inside a JSON string are escaped, so these match only a record's own keys and values.
NOTABLE = (
    b'"compact_boundary"',
    f'"{records.SKILL_BODY}'.encode(),
    f'"{records.INTERRUPTION}'.encode(),
    f'"{records.REJECTION}'.encode(),
)
USAGE = b'"usage"'
USER = (b'"type":"user"', b'"type": "user"')
AWAITS_PROMPT = "awaits_prompt"  # in the cursor: its record may lie far back by the next hook


def catch_up(path: str, cursor: dict[str, Any], mid_turn: bool) -> list[Event] | None:
    """None if there is no transcript to read."""
    if not os.path.isfile(path):
        return None
    try:
        awaits_prompt = cursor.pop(AWAITS_PROMPT, False)
        data = _unread(path, cursor, LONGEST_REACH if awaits_prompt else USUAL_REACH)
    except OSError:
        return None
    lines = data.split(b"\n")
    events = [] if cursor.get("subagent") else _rewinds(lines, cursor)
    for record in _notable_records(lines):
        if cursor.get("subagent") or not record.get("isSidechain"):
            events = _with_record(events, record, cursor, mid_turn)
    if USAGE not in data:
        events += _estimate(lines)
    return events


def _rewinds(lines: list[bytes], cursor: dict[str, Any]) -> list[Event]:
    """Only a prompt's record or a compaction's can show one."""
    spoken = [line for line in lines if any(map(line.__contains__, USER)) or NOTABLE[0] in line]
    notable = [line for line in spoken if b'"tool_use_id"' not in line and b'"parentUuid"' in line]
    if not notable:
        return []
    own = [each for each in map(files.object_in, notable) if not each.get("isSidechain")]
    return [event for record in own for event in rewinds_shown_by(record, cursor)]


def has_tokens(event: Event) -> bool:
    return isinstance(event, Usage) and event.tokens > 0


def _unread(path: str, cursor: dict[str, Any], first_reach: int) -> bytes:
    with open(path, "rb") as file:
        size = os.fstat(file.fileno()).st_size
        read_to = cursor.get("offset", 0)
        if cursor.get("checksum") != _checksum_before(file, read_to):
            read_to = 0  # it has been rewritten, not added to
        for reach in (first_reach, LONGEST_REACH):
            start = file.seek(max(read_to, size - reach))
            data = file.read(size - start)
            if start == read_to or USAGE in data:
                break
        last_line = data.rpartition(b"\n")[2]
        if len(last_line) < LONGEST_REACH // 2 and not files.object_in(last_line):
            data = data.removesuffix(last_line)  # still being written: leave it for the next hook
        cursor["offset"] = start + len(data)
        cursor["checksum"] = _checksum_before(file, cursor["offset"])
    return data


def _checksum_before(file: BinaryIO, offset: int) -> int:
    start = file.seek(max(0, offset - CHECKED_BYTES))
    return crc32(file.read(offset - start))


def _notable_records(lines: list[bytes]) -> list[dict[str, Any]]:
    """The latest of them, oldest first. Most lines are never parsed."""
    found = []
    replies = 0
    for line in reversed(lines):
        if any(map(line.__contains__, NOTABLE)):
            found.append(line)
        elif replies < MOST_REPLIES and b'"assistant"' in line and USAGE in line:
            found.append(line)
            replies += 1
    return list(map(files.object_in, reversed(found[:MOST_RECORDS])))


def _with_record(
    events: list[Event], record: dict[str, Any], cursor: dict[str, Any], mid_turn: bool
) -> list[Event]:
    message = mapping(record.get("message"))
    if record.get("subtype") == "compact_boundary":
        without_usage = [event for event in events if not isinstance(event, Usage)]
        size = records.auto_compacted_at(record)
        if cursor.pop("announced", False):
            return [*without_usage, Usage(compacted_at=size)]
        return [*without_usage, Compaction(compacted_at=size)]
    if record.get("type") == "assistant":
        return _with_assistant(events, message, mid_turn)
    if record.get("type") == "user" and blocks(message, "tool_result"):
        return events + feedback_in(record, cursor.get("failed", []))
    if record.get("type") == "user":
        return events + _user_events(content_text(message.get("content")))
    return events


def _with_assistant(events: list[Event], message: dict[str, Any], mid_turn: bool) -> list[Event]:
    text = content_text(message.get("content"))
    if text and mid_turn and message.get("stop_reason") != "end_turn":
        events = [*events, Narration(text=text[:LONGEST_NARRATION])]
    if tokens := records.tokens_in_context(message):
        usage = Usage(tokens=tokens, model=string(message.get("model"))[:LONGEST_ID])
        events = [*(event for event in events if not has_tokens(event)), usage]
    return events


def _user_events(text: str) -> list[Event]:
    if text.startswith(records.SKILL_BODY):
        return records.skill_load(text)
    if text.startswith(records.INTERRUPTION):
        return [Interrupt()]
    return []


def _estimate(lines: list[bytes]) -> list[Event]:
    said = sum(len(line) for line in lines if b'"role"' in line and b'"api-' not in line)
    return [Usage(estimated=said // CHARACTERS_PER_TOKEN)] if said else []
