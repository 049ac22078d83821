"""An OpenClaw session: an exported `session-branch.json`, or its rows as JSON Lines."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from selfsense.engine.events import Compaction, Event, Narration, Prompt, Reply, Usage, Wake
from selfsense.engine.records import Call
from selfsense.hosts import tokens
from selfsense.hosts.calls import batch_events
from selfsense.hosts.fields import both_ends, content_text, mapping, mappings, string
from selfsense.hosts.openclaw import tools
from selfsense.hosts.transcripts import Moment, NotATranscript, stamped

LARGEST_EXPORT = 256 * 1024 * 1024
MACHINE_PROMPTS = ("[cron:", "[Subagent", "[OpenClaw", "Read HEARTBEAT", "System:", "Before accepting the previous")

Record = dict[str, Any]


def recognises(record: Record) -> bool:
    is_header = record.get("type") == "session" and "version" in record
    return is_header or (record.get("type") == "message" and "role" in mapping(record.get("message")))


def exported(path: Path) -> list[tuple[int, Record]] | None:
    """An export's entries, numbered from 1 with the header first; None if the file is no export."""
    with path.open("rb") as file:
        start = b"".join(file.read(200).removeprefix(b"\xef\xbb\xbf").split())
    if not start.startswith((b'{"header"', b'{"leafId"', b'{"entries"')):
        return None
    if path.stat().st_size > LARGEST_EXPORT:
        raise NotATranscript("an export is read whole, and this one is over 256 MB")
    try:
        export = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise NotATranscript(f"it is not valid JSON ({error})") from error
    return list(enumerate([mapping(export.get("header")), *mappings(export.get("entries"))], 1))


def moments(numbered: Iterable[tuple[int, Record]]) -> Iterator[Moment]:
    root = ""
    asked: dict[str, Record] = {}
    batch: Moment | None = None
    calls: list[Call] = []
    heard: list[Event] = []
    for line, record in numbered:
        root = root or string(record.get("cwd"))
        message = mapping(record.get("message"))
        role, text = message.get("role"), both_ends(content_text(message.get("content")))
        if role == "toolResult":
            name, given = string(message.get("toolName")), asked.pop(string(message.get("toolCallId")), {})
            heard += [*tools.skills_loaded(name, given, message, root), Usage(estimated=len(text) // 4)]
            calls.append(_call(name, given, message, root))
            batch = Moment(line, "", stamped([*heard, *batch_events(calls)], record))
            continue
        if batch and (role in ("user", "assistant") or record.get("type") == "compaction"):
            yield batch
            batch, calls, heard = None, [], []
        if record.get("type") == "compaction":
            yield Moment(line, "", stamped([Compaction()], record))
        elif role == "user":
            by_machine = text.startswith(MACHINE_PROMPTS) or "provenance" in message or not text.strip()
            events: list[Event] = [Usage(estimated=tokens.estimate(text)), Wake() if by_machine else Prompt(text)]
            yield Moment(line, "", stamped(events, record))
        elif role == "assistant":
            uses = [block for block in mappings(message.get("content")) if block.get("type") == "toolCall"]
            asked = {string(use.get("id")): mapping(use.get("arguments")) for use in uses}
            heard = [Usage(tools.tokens_in_context(message.get("usage")), estimated=len(text) // 4)]
            if uses:
                heard.append(Narration(text[:4000]))
            else:
                yield Moment(line, "", stamped([*heard, Reply(text)], record))
                heard = []
    if batch:
        yield batch


def _call(name: str, given: Record, result: Record, root: str) -> Call:
    """A wrapper's inner calls are not recorded, so it stands for the one whose result it returns."""
    details = mapping(result.get("details"))
    if name == "tool_call" and "result" in details:
        name, given, result = string(given.get("id")), mapping(given.get("args")), mapping(details["result"])
    elif tools.is_wrapper(name, given):
        value = mapping(details.get("value"))
        ran = [each for each in (value, *map(mapping, value.values())) if "exitCode" in each]
        code = string(given.get("code"))
        quoted = code.partition("command:")[2].strip()
        given = {"command": quoted[1:].split(quoted[0])[0] if quoted else code}
        result = {"details": ran[-1]} if ran else result
    return tools.call(name, given, result, bool(result.get("isError")), root)
