"""One agent's records as moments. A batch or a reply is complete once the next thing begins."""

from __future__ import annotations

from collections.abc import Iterator

from selfsense.base.fields import all_text, blocks, both_ends, content_text, mapping, string
from selfsense.base.lists import drop_oldest
from selfsense.hosts.claude_code import persons_words, records, tools
from selfsense.hosts.hook import LONGEST_NARRATION, MOST_CALLS
from selfsense.hosts.moments import Moment, stamped
from selfsense.ledger.events import (
    Compaction,
    Event,
    Interrupt,
    Narration,
    Prompt,
    Reply,
    Usage,
    Wake,
    batch_events,
)
from selfsense.parse.call import Call
from selfsense.parse.tool_use import note_unwatched_subagent
from selfsense.readers import tokens

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json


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
        if record["type"] == "assistant":
            yield from self._assistant(line, record, message)
        elif record["type"] == "user":
            yield from self._user(line, record, message)
        elif attachment.get("type") == "queued_command":
            text = content_text(attachment.get("prompt"))
            yield from self._spoken(line, record, records.spoken(text), text, ends_turn=False)
        elif record.get("subtype") == "compact_boundary":
            yield from self._compaction(line, record)
        elif record.get("subtype") in ("stop_hook_summary", "turn_duration"):
            yield from self.finish()

    def finish(self) -> Iterator[Moment]:
        yield from self._batch()
        if self.text and not self.agent:
            reply = Reply(text=both_ends(self.text), may_continue=not self.continuing)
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
            event = Wake() if self._is_by_machine(record, text) else records.spoken(text)
            yield from self._spoken(line, record, event, text, ends_turn=True)

    def _is_by_machine(self, record: Json, text: str) -> bool:
        if record.get("turnOrigin") == "scheduled" or persons_words.was_scheduled(text, self.notes):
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
            self.feedback += persons_words.feedback(output)
        elif call.status == "ok":
            self.heard += persons_words.answers(name, given, output)
            persons_words.note_scheduled(name, given, self.notes)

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
        usage.estimated += tokens.estimate(text)

    def _moment(self, line: int, record: Json, events: list[Event]) -> Moment:
        events = [*self.heard, *events]
        self.heard = []
        return Moment(line, self.agent, stamped(events, record))
