"""A Claude Code transcript as the hooks would have seen it, one moment at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from selfsense.engine.events import Compaction, Event, Interrupt, Narration, Prompt, Reply, Usage, Wake
from selfsense.engine.records import Call
from selfsense.hosts import tokens
from selfsense.hosts.calls import batch_events, for_parent
from selfsense.hosts.claude_code import records, tools
from selfsense.hosts.fields import all_text, both_ends, content_text, mapping, mappings, string
from selfsense.hosts.transcripts import Moment, stamped

BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation", "last-prompt", "permission-mode")
REMEMBERED = 5000  # record ids, to notice a repeat
MOST_THREADS = 32
MOST_UNANSWERED = 200

Record = dict[str, Any]


def recognises(record: Record) -> bool:
    kind = record.get("type")
    return kind in BOOKKEEPING or (kind in ("user", "assistant") and "message" in record)


def moments(numbered: Iterable[tuple[int, Record]]) -> Iterator[Moment]:
    threads: dict[str, Thread] = {}
    seen: dict[str, None] = {}
    for line, record in numbered:
        agent = (string(record.get("agentId")) or "sidechain") if record.get("isSidechain") else ""
        data = mapping(record.get("data"))
        echoed = record.get("type") == "progress" and data.get("type") == "agent_progress"
        if echoed:
            agent, record = f"echo:{string(data.get('agentId'))}", mapping(data.get("message"))
        if record.get("type") not in ("user", "assistant", "system", "attachment") or _is_repeat(record, agent, seen):
            continue
        if agent not in threads:
            if len(threads) > MOST_THREADS:
                del threads[next(name for name in threads if name)]
            threads[agent] = Thread(agent)
        for moment in threads[agent].read(line, record):
            yield from _routed(moment)
    for thread in threads.values():
        for moment in thread.finish():
            yield from _routed(moment)


def _routed(moment: Moment) -> Iterator[Moment]:
    """A subagent that is only echoed here has a file of its own, where its findings belong."""
    if not moment.agent.startswith("echo:"):
        yield moment
    if moment.agent and (news := for_parent(moment.events)):
        yield Moment(moment.line, "", news)


def _is_repeat(record: Record, agent: str, seen: dict[str, None]) -> bool:
    """A resumed session may copy its history under new record ids; a call keeps its own id and time."""
    uses = [
        block for block in mappings(mapping(record.get("message")).get("content")) if block.get("type") == "tool_use"
    ]
    if not (identity := string(uses[0].get("id") if uses and "timestamp" in record else record.get("uuid"))):
        return False
    key = f"{agent} {identity} {record.get('type')} {record.get('timestamp')}"
    if key in seen:
        return True
    seen[key] = None
    if len(seen) > REMEMBERED:
        del seen[next(iter(seen))]
    return False


class Thread:
    """One agent's records. A batch or a reply is complete only once the next thing begins."""

    def __init__(self, agent: str) -> None:
        self.agent, self.root = agent, ""
        self.message_id = self.text = ""
        self.line = 0
        self.last: Record = {}
        self.unanswered: list[Record] = []
        self.calls: list[Call] = []
        self.heard: list[Event] = []  # what a hook would have found in the transcript's tail
        self.feedback: list[Event] = []
        self.tokens = 0
        self.continuing = False

    def read(self, line: int, record: Record) -> Iterator[Moment]:
        self.root = self.root or string(record.get("cwd"))
        message, attachment = mapping(record.get("message")), mapping(record.get("attachment"))
        if record["type"] == "assistant":
            yield from self._assistant(line, record, message)
        elif record["type"] == "user":
            yield from self._user(line, record, message)
        elif attachment.get("type") == "queued_command":
            yield from self._spoken(line, record, content_text(attachment.get("prompt")), ends_turn=False)
        elif record.get("subtype") == "compact_boundary":
            yield from self.finish()
            self.heard = [event for event in self.heard if not isinstance(event, Usage)]
            yield self._moment(line, record, [Compaction(records.auto_compacted_at(record))])
        elif record.get("subtype") in ("stop_hook_summary", "turn_duration"):
            yield from self.finish()

    def finish(self) -> Iterator[Moment]:
        yield from self._batch()
        if self.text and not self.agent:
            yield self._moment(self.line, self.last, [Reply(both_ends(self.text), not self.continuing)])
        self.text = ""

    def _assistant(self, line: int, record: Record, message: Record) -> Iterator[Moment]:
        if message.get("model") == "<synthetic>":
            return
        identity = string(message.get("id"))
        if is_new := identity != self.message_id or not identity:
            yield from self._batch()
        self.message_id = identity
        text = content_text(message.get("content"))
        uses = [block for block in mappings(message.get("content")) if block.get("type") == "tool_use"]
        if (used := records.tokens_in_context(message)) and (is_new or used != self.tokens):
            self.heard.append(Usage(used))
            self.tokens = used
        self._estimate("" if self.tokens else text + all_text(uses))
        if text.strip():
            self.text = f"{self.text}\n{text}".strip()
            if not self.calls:
                self.line, self.last = line, record
        if uses and self.text:
            self.heard.append(Narration(self.text[:4000]))
            self.text = ""
        self.unanswered = [*self.unanswered, *uses][-MOST_UNANSWERED:]

    def _user(self, line: int, record: Record, message: Record) -> Iterator[Moment]:
        results = [block for block in mappings(message.get("content")) if block.get("type") == "tool_result"]
        for result in results:
            self._result(line, record, result)
        text = content_text(message.get("content"))
        self._estimate(text)
        if text.startswith(records.SKILL_BODY):
            yield from self._batch()
            self.heard += filter(None, [records.skill_load(text)])
        elif text.startswith("Stop hook feedback"):
            yield from self.finish()
            self.continuing = True
        elif not (results or self.agent or record.get("isMeta") or record.get("isCompactSummary")):
            by_machine = mapping(record.get("origin")).get("kind", "human") != "human"
            yield from self._spoken(line, record, "<task-notification>" if by_machine else text, ends_turn=True)

    def _result(self, line: int, record: Record, result: Record) -> None:
        use = next((use for use in reversed(self.unanswered) if use.get("id") == result.get("tool_use_id")), None)
        if use is None:
            return
        self.unanswered.remove(use)
        content = result.get("content")
        call = tools.call(
            string(use.get("name")), tools.arguments(use), content, bool(result.get("is_error")), self.root
        )
        if record.get("toolDenialKind"):
            call["status"] = "refused"
        self.calls.append(call)
        self.line, self.last = line, record
        self._estimate(content_text(content))
        if said := tools.feedback(content):
            self.feedback += [Interrupt(), Prompt(said)]

    def _spoken(self, line: int, record: Record, text: str, ends_turn: bool) -> Iterator[Moment]:
        event = records.spoken(text)
        if isinstance(event, Interrupt):
            self.text = ""
        yield from self.finish() if ends_turn else self._batch()
        if isinstance(event, (Prompt, Wake)):
            self.continuing = False
            yield self._moment(line, record, [event])
        elif event:
            self.heard.append(event)

    def _batch(self) -> Iterator[Moment]:
        if self.calls:
            yield self._moment(self.line, self.last, [*batch_events(self.calls), *self.feedback])
            self.calls, self.feedback = [], []

    def _estimate(self, text: str) -> None:
        if text and not self.tokens:
            earlier = self.heard.pop() if self.heard and isinstance(self.heard[-1], Usage) else None
            self.heard.append(Usage(estimated=tokens.estimate(text) + getattr(earlier, "estimated", 0)))

    def _moment(self, line: int, record: Record, events: list[Event]) -> Moment:
        heard, self.heard = self.heard, []
        return Moment(line, self.agent, stamped([*heard, *events], record))
