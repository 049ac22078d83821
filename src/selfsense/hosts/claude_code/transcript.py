"""A Claude Code transcript as the hooks would have seen it: one thread for each agent in it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from selfsense.base import files
from selfsense.base.lists import appended, drop_oldest
from selfsense.base.record import all_text, blocks, both_ends, content_text, mapping, string
from selfsense.engine.firing import LONGEST_NARRATION, MOST_CALLS, Route
from selfsense.hosts.claude_code import environment, records, tools
from selfsense.hosts.claude_code.environment import NOT_ANTHROPICS
from selfsense.hosts.claude_code.records import answers_in, feedback, note_scheduled, was_scheduled
from selfsense.hosts.moments import Moment, estimated_tokens, stamped
from selfsense.ledger.events import (
    USUAL_WINDOWS,
    Compaction,
    Delegated,
    Event,
    Interrupt,
    Narration,
    Prompt,
    Reply,
    Usage,
    Wake,
    batch_events,
    for_parent,
    unread_call,
)
from selfsense.parse.call import Call
from selfsense.parse.tool_use import note_unwatched_subagent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json


# A first, quick pass over a transcript, to learn the one window that the whole session had.

# Later models have a window of a million tokens, or may be given one.
SMALL_WINDOW_MODELS = re.compile(r"claude-3|haiku-4|-4-[015]\b|-4-20\d{6}")
LARGE_WINDOW = 1_000_000
BLOCK = 128 * 1024  # and on to the end of its last line
LONGEST_LINE = 1024 * 1024  # a longer one is a tool's output
BOUNDARY = b'"compact_boundary"'
USAGE = b'"usage"'


def whole_window(path: Path) -> int:
    """Where it compacted by itself; or else the smallest usual window that it never outgrew."""
    peak = 0
    compacted_at = 0
    model = latest = compacted_model = ""
    for record in _records_with_sizes(path):
        message = mapping(record.get("message"))
        latest = string(message.get("model")) or latest
        if (size := records.auto_compacted_at(record)) > compacted_at:
            compacted_at, compacted_model = size, latest
        if (tokens := records.tokens_in_context(message)) > peak:
            peak, model = tokens, string(message.get("model"))
    if not compacted_at:
        return _window_without_a_compaction(model, peak)
    if latest != compacted_model and not SMALL_WINDOW_MODELS.search(latest):
        return max(LARGE_WINDOW, peak)  # it has gone on with a model that may have more room
    return max(compacted_at, peak)


def _window_without_a_compaction(model: str, peak: int) -> int:
    if model and not SMALL_WINDOW_MODELS.search(model):
        return max(LARGE_WINDOW, peak)
    return min((size for size in USUAL_WINDOWS if size >= peak), default=peak) if peak else 0


def _records_with_sizes(path: Path) -> list[dict[str, object]]:
    """Use grows until a compaction, so only the last reply before each one is parsed."""
    lines = []
    latest = b""
    with path.open("rb") as file:
        while block := file.read(BLOCK) + file.readline(LONGEST_LINE):
            start = 0
            while (found := block.find(BOUNDARY, start)) >= 0:
                opening, end = _line_round(found, block)
                latest = _last_reply(block, start, opening) or latest
                lines += [latest, block[opening:end]]
                start = end
            latest = _last_reply(block, start, len(block)) or latest
    return list(map(files.object_in, [*lines, latest]))


def _last_reply(block: bytes, start: int, end: int) -> bytes:
    while (found := block.rfind(USAGE, start, end)) >= 0:
        end, closing = _line_round(found, block)
        if _is_a_reply(line := block[end:closing]):
            return line
    return b""


def _line_round(position: int, block: bytes) -> tuple[int, int]:
    """Where it begins and ends."""
    end = block.find(b"\n", position)
    return block.rfind(b"\n", 0, position) + 1, len(block) if end < 0 else end


def _is_a_reply(line: bytes) -> bool:
    is_echo = b'"agent_progress"' in line or b'"<synthetic>"' in line
    return b'"assistant"' in line and b'"toolUseResult"' not in line and not is_echo


# One agent's records as moments. A batch or a reply is complete once the next thing begins.


class Thread:
    def __init__(self, agent: str) -> None:
        self.agent = agent
        self.root = ""
        self.message_id = ""
        self.tokens = 0
        self.has_subagent_records = False
        self.notes: Json = {}
        self.continuing = False  # a Stop hook has sent the agent back to work
        # Results that were recorded before their calls, with their records, by the call's id.
        self.early: dict[str, tuple[Json, Json]] = {}
        self.answered: dict[str, None] = {}
        self.queued: list[str] = []  # what was typed while the agent worked
        self.taken: list[tuple[int, Json, str]] = []  # from that queue, with no record of its own

        # The batch or the reply that is being gathered, and its last record.
        self.text = ""
        self.unanswered: list[Json] = []
        self.calls: list[Call] = []
        self.feedback: list[Event] = []
        self.heard: list[Event] = []  # what a hook would have found in the transcript's tail
        self.line = 0
        self.last: Json = {}

    def read(self, line: int, record: Json) -> Iterator[Moment]:
        self.root = self.root or string(record.get("cwd"))
        message = mapping(record.get("message"))
        attachment = mapping(record.get("attachment"))
        if record["type"] == "queue-operation":
            self._note_queue(line, record)
        elif record["type"] == "assistant":
            yield from self._taken_from_the_queue()
            yield from self._assistant(line, record, message)
        elif record["type"] == "user":
            yield from self._user(line, record, message)
        elif attachment.get("type") == "queued_command":
            text = content_text(attachment.get("prompt"))
            self.taken = []  # this version records each of them
            yield from self._spoken(line, record, records.spoken(text), text, ends_turn=False)
        elif record.get("subtype") == "compact_boundary":
            yield from self._compaction(line, record)
        elif record.get("subtype") in ("stop_hook_summary", "turn_duration"):
            yield from self.finish()

    def _note_queue(self, line: int, record: Json) -> None:
        """One that is dequeued begins a turn, and has a record. One that is removed joins this."""
        operation, text = record.get("operation"), content_text(record.get("content"))
        if operation == "enqueue":
            self.queued = appended(self.queued, text, MOST_CALLS)
        elif operation == "popAll":
            self.queued = []
        elif self.queued:
            text = self.queued.pop(self.queued.index(text) if text in self.queued else 0)
            if operation == "remove" and not text.startswith(("{", "<", "/", "!")):
                self.taken.append((line, record, text))

    def _taken_from_the_queue(self) -> Iterator[Moment]:
        taken, self.taken = self.taken, []
        for line, record, text in taken:
            yield from self._spoken(line, record, records.spoken(text), text, ends_turn=False)

    def finish(self) -> Iterator[Moment]:
        yield from self._batch()
        self.heard += [unread_call() for _ in self.early]  # results whose calls never came
        self.early = {}
        if self.text and not self.agent:
            reply = Reply(text=both_ends(self.text), may_continue=not self.continuing)
            reply.was_sent_back = self.continuing
            yield self._moment(self.line, self.last, [reply])
        self.text = ""

    def _compaction(self, line: int, record: Json) -> Iterator[Moment]:
        yield from self.finish()
        self.heard = [event for event in self.heard if not isinstance(event, Usage)]
        compaction = Compaction(compacted_at=records.auto_compacted_at(record))
        yield self._moment(line, record, [compaction])

    def _assistant(self, line: int, record: Json, message: Json) -> Iterator[Moment]:
        if message.get("model") == "<synthetic>":
            return
        identity = string(message.get("id"))
        is_new = identity != self.message_id or not identity
        if is_new:
            yield from self._batch()
        self.message_id = identity
        text = content_text(message.get("content"))
        uses = blocks(message, "tool_use")
        self.heard += [unread_call() for _ in blocks(message, "mcp_tool_use")]
        self._note_usage(message, is_new)
        if not self.tokens:
            self._estimate(text + all_text(uses))
        self._note_text(line, record, text)
        if uses and self.text:
            self.heard.append(Narration(text=self.text[:LONGEST_NARRATION]))
            self.text = ""
        self.unanswered = [*self.unanswered, *uses][-MOST_CALLS:]
        for use in uses:
            if early := self.early.pop(string(use.get("id")), None):
                self._result(line, *early)

    def _note_usage(self, message: Json, is_new: bool) -> None:
        used = records.tokens_in_context(message)
        if used and (is_new or used != self.tokens):
            self.heard.append(Usage(tokens=used))
            self.tokens = used

    def _note_text(self, line: int, record: Json, text: str) -> None:
        if not text.strip():
            return
        self.text = f"{self.text}\n{text}".strip()
        if not self.calls:
            self.line = line
            self.last = record

    def _user(self, line: int, record: Json, message: Json) -> Iterator[Moment]:
        results = blocks(message, "tool_result")
        for result in results:
            self._result(line, record, result)
        text = content_text(message.get("content"))
        self._estimate(text)
        if text.startswith(records.SKILL_BODY):
            yield from self._batch()
            self.heard += records.skill_load(text)
        elif text.startswith("Stop hook feedback"):
            yield from self.finish()
            self.continuing = True
        elif not results and self._may_be_prompt(record):
            self.taken = [each for each in self.taken if each[2] != text]
            event = Wake() if self._is_by_machine(record, text) else records.spoken(text)
            yield from self._spoken(line, record, event, text, ends_turn=True)

    def _is_by_machine(self, record: Json, text: str) -> bool:
        if record.get("turnOrigin") == "scheduled" or was_scheduled(text, self.notes):
            return True
        return bool(mapping(record.get("origin")).get("kind", "human") != "human")

    def _may_be_prompt(self, record: Json) -> bool:
        return not (self.agent or record.get("isMeta") or record.get("isCompactSummary"))

    def _result(self, line: int, record: Json, result: Json) -> None:
        asked = [use for use in self.unanswered if use.get("id") == result.get("tool_use_id")]
        identity = string(result.get("tool_use_id"))
        if not asked:
            self._keep_for_its_call(identity, record, result)
            return
        use = asked[-1]
        self.unanswered.remove(use)
        self.answered[identity] = None
        drop_oldest(self.answered, MOST_CALLS)
        content = result.get("content")
        flagged = bool(result["is_error"]) if "is_error" in result else None
        name = string(use.get("name"))
        given = tools.arguments(use)
        output = content_text(content)
        call = tools.call(name, given, content, flagged, self.root)
        call.branch = string(record.get("gitBranch"))
        if call.kind == "delegate" and not self.has_subagent_records:
            note_unwatched_subagent(call, all_text(use.get("input")) + output)
        if record.get("toolDenialKind"):
            call.status = "refused"
        self.calls.append(call)
        self.line = line
        self.last = record
        self._estimate(output)
        # An extension can return any text as an error.
        if record.get("toolDenialKind") or (flagged and not name.startswith("mcp__")):
            self.feedback += feedback(output)
        elif call.status == "ok":
            self.heard += answers_in(name, given, output)
            note_scheduled(name, given, self.notes)

    def _keep_for_its_call(self, identity: str, record: Json, result: Json) -> None:
        """Unless it only repeats a result: some providers use an id again for another call."""
        if identity and identity not in self.answered:
            self.early[identity] = (record, result)
            drop_oldest(self.early, MOST_CALLS)

    def _spoken(
        self, line: int, record: Json, event: Event | None, text: str, ends_turn: bool
    ) -> Iterator[Moment]:
        if isinstance(event, Interrupt):
            self.text = ""
        yield from self.finish() if ends_turn else self._batch()
        if isinstance(event, (Prompt, Wake)):
            self.continuing = False
            yield self._moment(line, record, [*records.job_ends(text), event])
        elif event:
            self.heard.append(event)

    def _batch(self) -> Iterator[Moment]:
        if self.calls:
            yield self._moment(self.line, self.last, [*batch_events(self.calls), *self.feedback])
            self.calls = []
            self.feedback = []

    def _estimate(self, text: str) -> None:
        """For a transcript that has no usage in it."""
        if not text or self.tokens:
            return
        if not self.heard or not isinstance(usage := self.heard[-1], Usage):
            self.heard.append(usage := Usage())
        usage.estimated += estimated_tokens(text)

    def _moment(self, line: int, record: Json, events: list[Event]) -> Moment:
        events = [*self.heard, *events]
        self.heard = []
        return Moment(line, self.agent, stamped(events, record))


CONVERSATION = ("user", "assistant", "system", "attachment", "queue-operation")
BOOKKEEPING = (
    "summary",
    "file-history-snapshot",
    "queue-operation",
    "last-prompt",
    "permission-mode",
)
ECHOED = "echo:"  # begins the name of a subagent whose records are only echoed in this file
REMEMBERED_RECORDS = 5000


def folders() -> list[Path]:
    return [Path(environment.config_folder(), "projects")]


def route(path: Path) -> Route:
    """Its first reply shows whether Anthropic's own API gave it."""
    found = Route()
    with path.open("rb") as file:
        for record in map(files.object_in, islice(file, REMEMBERED_RECORDS)):
            found.project = found.project or string(record.get("cwd"))
            reply = mapping(record.get("message"))
            if (model := string(reply.get("model"))) not in ("", "<synthetic>"):
                is_resold = string(reply.get("id")).startswith(("msg_bdrk_", "msg_vrtx_"))
                is_own = model.startswith("claude-") and not is_resold
                found.provider = "" if is_own else NOT_ANTHROPICS
                break
    return found


def recognises(record: Json) -> bool:
    kind = record.get("type")
    return kind in BOOKKEEPING or (kind in ("user", "assistant") and "message" in record)


def moments(numbered: Iterable[tuple[int, Json]]) -> Iterator[Moment]:
    threads: dict[str, Thread] = {}
    seen: dict[str, None] = {}
    for line, outer in numbered:
        agent, record = _unwrapped(outer)
        if record.get("type") in CONVERSATION and not _is_repeat(record, agent, seen):
            yield from _routed(_thread(agent, threads).read(line, record))
    for thread in threads.values():
        yield from _routed(thread.finish())
        if unread := [event for event in thread.heard if isinstance(event, Delegated)]:
            yield Moment(thread.line, "", list(unread))


def _unwrapped(record: Json) -> tuple[str, Json]:
    """Whose record it is, and the record itself."""
    data = mapping(record.get("data"))
    if record.get("type") == "progress" and data.get("type") == "agent_progress":
        return ECHOED + string(data.get("agentId")), mapping(data.get("message"))
    if record.get("isSidechain"):
        return string(record.get("agentId")) or "sidechain", record
    return "", record


def _thread(agent: str, threads: dict[str, Thread]) -> Thread:
    if agent not in threads:
        if len(threads) > 32:
            oldest_subagent = next(filter(None, threads))
            del threads[oldest_subagent]
        threads[agent] = Thread(agent)
        if agent and "" in threads:
            threads[""].has_subagent_records = True
    return threads[agent]


def _routed(found: Iterable[Moment]) -> Iterator[Moment]:
    for moment in found:
        # An echoed subagent has a file of its own, where its findings belong.
        if not moment.agent.startswith(ECHOED):
            yield moment
        if moment.agent and (news := for_parent(moment.events)):
            yield Moment(moment.line, "", news)


def _is_repeat(record: Json, agent: str, seen: dict[str, None]) -> bool:
    """A resumed session may copy its history under new record ids. A call keeps its id and time."""
    uses = blocks(mapping(record.get("message")), "tool_use")
    identity = uses[0].get("id") if uses and "timestamp" in record else record.get("uuid")
    if not string(identity):
        return False
    key = f"{agent} {identity} {record.get('type')} {record.get('timestamp')}"
    if key in seen:
        return True
    seen[key] = None
    drop_oldest(seen, REMEMBERED_RECORDS)
    return False


def window_of(path: Path) -> int:
    return whole_window(path) if path.is_file() else 0
