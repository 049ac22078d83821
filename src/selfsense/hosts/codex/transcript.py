"""A rollout as the hooks would have seen it. Each subagent has a file of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from selfsense.base.record import all_text, both_ends, mapping, string
from selfsense.engine.firing import Route
from selfsense.hosts.codex import rollout
from selfsense.hosts.codex.calls import CallReader, Notes
from selfsense.hosts.codex.rollout import Rollout, codex_home, route_of_rollout
from selfsense.hosts.moments import Moment, stamped
from selfsense.ledger.events import Calls, Compaction, Delegated, Event, Reply
from selfsense.parse.call import Call
from selfsense.parse.tool_use import note_unwatched_subagent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json


RECORD_TYPES = ("session_meta", "turn_context", "response_item", "event_msg")
SUBAGENT_REPORT = "<subagent_notification>"


def folders() -> list[Path]:
    return [Path(codex_home(), name) for name in ("sessions", "archived_sessions")]


def route(path: Path) -> Route:
    return route_of_rollout(str(path))


def recognises(record: Json) -> bool:
    return record.get("type") in RECORD_TYPES and isinstance(record.get("payload"), dict)


def moments(numbered: Iterable[tuple[int, Json]]) -> Iterator[Moment]:
    thread = Thread()
    for line, record in numbered:
        yield from thread.read(line, record)
    if unread := [event for event in thread.heard if isinstance(event, Delegated)]:
        yield Moment(line, thread.agent, list(unread))


class Thread:
    def __init__(self) -> None:
        self.requests: dict[int, Json] = {}  # by line, while they may be asked for
        self.calls = CallReader(Notes(), "", lambda line: self.requests.get(line, {}))
        self.rollout = Rollout(self.calls)
        self.has_begun = False
        self.agent = ""
        self.is_inherited = False  # these records are a copy of the parent's
        self.continuing = False  # a Stop hook has sent the agent back to work
        self.heard: list[Event] = []  # what the next hook would have found in the rollout
        self.reply_line = 0

    def read(self, line: int, record: Json) -> Iterator[Moment]:
        kind, body = rollout.opened(record)
        self._note_whose(kind, body)
        if self.is_inherited:
            return
        if kind in ("task_complete", "HookPrompt"):
            yield from self._reply(record)
            self.continuing = kind == "HookPrompt"
        elif kind in ("UserMessage", "user_message") and not self.agent:
            yield self._moment(line, record, [rollout.spoken(rollout.text_of(body))])
        elif events := self._events(line, kind, body):
            if isinstance(events[-1], (Calls, Compaction)):
                yield self._moment(line, record, events)
            else:
                self.heard += events

    def _note_whose(self, kind: str, body: Json) -> None:
        if kind == "session_meta" and not self.has_begun:
            self.has_begun = True
            self.calls.root = string(body.get("cwd"))
            if "subagent" in mapping(body.get("source")):
                self.agent = string(body.get("id")) or "subagent"
                self.is_inherited = bool(body.get("forked_from_id"))
        elif kind == "turn_context":  # a session can be resumed in another folder
            self.calls.root = string(body.get("cwd")) or self.calls.root
        elif kind == "task_started" and string(body.get("turn_id")) > self.agent:
            self.is_inherited = False  # ids begin with their time, so this turn is its own

    def _events(self, line: int, kind: str, body: Json) -> list[Event]:
        if kind in ("AgentMessage", "agent_message"):
            self.reply_line = line
        events = self.rollout.read(line, kind, body)
        if kind in rollout.REQUESTS:
            self._keep_request(line, body)
        elif kind in rollout.RESULTS:
            _note_delegation(events, all_text(body.get("output")))
        elif kind == "compacted":
            return [Compaction()]
        elif _is_subagents_report(kind, body):
            call = Call(kind="delegate")
            note_unwatched_subagent(call, rollout.text_of(body))
            return [Delegated(calls=[call])]
        return events

    def _keep_request(self, line: int, request: Json) -> None:
        notes = self.calls.notes
        wanted = {*notes.requests.values(), *(job.place for job in notes.jobs.values())}
        self.requests = {place: each for place, each in self.requests.items() if place in wanted}
        self.requests[line] = request

    def _reply(self, record: Json) -> Iterator[Moment]:
        said, self.rollout.said = self.rollout.said, ""
        self.heard += self.calls.end_turn()
        if said and not self.agent:
            reply = Reply(text=both_ends(said), may_continue=not self.continuing)
            reply.was_sent_back = self.continuing
            yield self._moment(self.reply_line, record, [reply])

    def _moment(self, line: int, record: Json, events: list[Event]) -> Moment:
        events = [*self.rollout.take_usage(), *self.heard, *events]
        self.heard = []
        return Moment(line, self.agent, stamped(events, record))


def _is_subagents_report(kind: str, body: Json) -> bool:
    if kind == "message":
        return rollout.text_of(body).startswith(SUBAGENT_REPORT)
    return kind == "subagent_message" and body.get("author") != "/root"


def _note_delegation(events: list[Event], report: str) -> None:
    """What the subagent ran is in another file."""
    for call in (call for event in events if isinstance(event, Calls) for call in event.calls):
        if call.kind == "delegate":
            note_unwatched_subagent(call, f"{call.label} {report}")


def window_of(path: Path) -> int:
    return 0  # every turn states its own, and a change of model changes it
