"""An OpenClaw session: an exported `session-branch.json`, or its rows as JSON Lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from selfsense.base.record import all_text, blocks, both_ends, content_text, mapping, string
from selfsense.engine.firing import CHARACTERS_PER_TOKEN, LONGEST_NARRATION, Route
from selfsense.hosts.moments import Moment, estimated_tokens, stamped
from selfsense.hosts.openclaw import tools
from selfsense.ledger.events import (
    Compaction,
    Delegated,
    Event,
    Narration,
    Prompt,
    Reply,
    Usage,
    Wake,
    batch_events,
    unread_call,
)
from selfsense.parse.call import Call
from selfsense.parse.tool_use import note_unwatched_subagent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json


# Whether a stored prompt is the person's. A transcript does not say what triggered a turn.

SCHEDULED = ("[cron:", "[OpenClaw", "Read HEARTBEAT")
FOLLOWING_UP = ("[Subagent", "Before accepting the previous")
# The host puts its queued notices in front of whatever comes next, a chat message too.
NOTICES = re.compile(r"(?:System(?: \(\w+\))?:.*\s*)+")
FROM_A_CHAT = re.compile(r"\b(?:DM|[Mm]essage(?: in \S+)?) from [^:\n]{1,100}: ?(.*)")
DATE_STAMP = re.compile(r"\[(?:\w{3} )?\d{4}-\d\d-\d\d[^\]\n]{0,40}\]\s*")
# What the host wraps a chat message in: its channel and sender, or the same as JSON.
ENVELOPE = re.compile(
    r"\[[A-Z][a-zA-Z]+ [^\]\n]{0,200}\d\d:\d\d[^\]\n]{0,20}\]\s*"
    r"|(?:[A-Z][\w ]{1,40} \(untrusted[^)\n]*\):\s*```json\n(?s:.*?)\n```\s*)+"
)
MESSAGE_ID = re.compile(r"\s*\[message_id: [^\]\n]*\]\s*$")


def said_in(text: str) -> Prompt | Wake:
    found = NOTICES.match(text)
    notices = found[0] if found else ""
    rest = text[len(notices) :]
    is_stamped = DATE_STAMP.match(rest) is not None
    is_wrapped = not is_stamped and ENVELOPE.match(rest) is not None
    words = _without(DATE_STAMP, _without(ENVELOPE, rest) if is_wrapped else rest)
    if words.startswith(FOLLOWING_UP) or not text.strip():
        return Wake()
    needs_a_sender = (bool(found) or is_stamped) and not is_wrapped
    return _typed_or_scheduled(words, FROM_A_CHAT.findall(notices), needs_a_sender)


def _typed_or_scheduled(words: str, in_a_chat: list[str], needs_a_sender: bool) -> Prompt | Wake:
    if not words.strip():
        return Prompt(text=in_a_chat[-1]) if in_a_chat else Wake(is_scheduled=True)
    has_a_sender = in_a_chat or MESSAGE_ID.search(words)
    if words.startswith(SCHEDULED) or (needs_a_sender and not has_a_sender):
        return Wake(is_scheduled=True)
    return Prompt(text=MESSAGE_ID.sub("", words))


def _without(opening: re.Pattern[str], text: str) -> str:
    found = opening.match(text)
    return text[found.end() :] if found else text


def route(path: Path) -> Route:
    return Route()  # only its plugin can ask its model


def recognises(record: Json) -> bool:
    if record.get("type") == "session":
        return "version" in record
    return record.get("type") == "message" and "role" in mapping(record.get("message"))


def folders() -> list[Path]:
    return []  # its sessions are in a database, from which each must be exported


def moments(numbered: Iterable[tuple[int, Json]]) -> Iterator[Moment]:
    reader = _Reader()
    for line, record in numbered:
        yield from reader.read(line, record)
    yield from reader.finish_batch()


class _Reader:
    def __init__(self) -> None:
        self.root = ""
        self.asked: dict[str, Json] = {}  # the arguments of calls that have no result yet
        self.heard: list[Event] = []
        self.calls: list[Call] = []
        self.last: tuple[int, Json] = (0, {})  # the batch's latest result

    def read(self, line: int, record: Json) -> Iterator[Moment]:
        self.root = self.root or string(record.get("cwd"))
        message = mapping(record.get("message"))
        role = message.get("role")
        is_compaction = record.get("type") == "compaction"
        if role == "toolResult":
            self._result(message)
            self.last = (line, record)
        elif is_compaction or role in ("user", "assistant"):
            yield from self.finish_batch()
            events = [Compaction()] if is_compaction else self._said(message)
            if events:
                yield Moment(line, "", stamped(list(events), record))

    def finish_batch(self) -> Iterator[Moment]:
        if self.calls or any(isinstance(event, Delegated) for event in self.heard):
            line, record = self.last
            yield Moment(line, "", stamped([*self.heard, *batch_events(self.calls)], record))
            self.calls = []
            self.heard = []

    def _result(self, message: Json) -> None:
        name = string(message.get("toolName"))
        given = self.asked.pop(string(message.get("toolCallId")), None)
        if given is None:
            self.heard.append(unread_call())
            return
        self.heard += tools.skills_loaded(name, given, message, self.root)
        self.heard.append(Usage(estimated=len(_text(message)) // CHARACTERS_PER_TOKEN))
        self.calls.append(_call(name, given, message, self.root))

    def _said(self, message: Json) -> list[Event]:
        text = _text(message)
        if message["role"] == "user":
            event = Wake() if "provenance" in message else said_in(text)
            return [Usage(estimated=estimated_tokens(text)), event]
        uses = blocks(message, "toolCall")
        self.asked = {string(use.get("id")): mapping(use.get("arguments")) for use in uses}
        usage = Usage(
            tokens=tools.tokens_in_context(message.get("usage")),
            estimated=len(text) // CHARACTERS_PER_TOKEN,
        )
        if not uses:
            return [usage, Reply(text=text)]
        self.heard = [usage, Narration(text=text[:LONGEST_NARRATION])]
        return []


def _text(message: Json) -> str:
    return both_ends(content_text(message.get("content")))


def _call(name: str, given: Json, result: Json, root: str) -> Call:
    """A wrapper's inner calls are not recorded, so it stands for the one whose result it has."""
    details = mapping(result.get("details"))
    if name == "tool_call" and "result" in details:
        name = string(given.get("id"))
        given = mapping(given.get("args"))
        result = mapping(details["result"])
    elif tools.is_wrapper(name, given):
        code = string(given.get("code"))
        given = {"command": tools.first_quoted(code.partition("command:")[2].strip()) or code}
        value = mapping(details.get("value"))
        ran = [each for each in (value, *map(mapping, value.values())) if "exitCode" in each]
        if ran:
            result = {"details": ran[-1]}
    call = tools.call(name, given, result, bool(result.get("isError")), root)
    if call.kind == "delegate":
        note_unwatched_subagent(call, all_text(given))
    return call


def window_of(path: Path) -> int:
    return 0
