"""A Gemini CLI session, as its hooks would have seen it. Each subagent has a file of its own."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from selfsense.base.record import all_text, content_text, mapping, mappings, number, string
from selfsense.engine.firing import Route
from selfsense.hosts.gemini_cli import tools
from selfsense.hosts.gemini_cli.instructions import home
from selfsense.hosts.moments import Moment, of_a_step, stamped
from selfsense.hosts.transcripts import origin_of
from selfsense.ledger.events import (
    Compaction,
    Event,
    Interrupt,
    Prompt,
    Reply,
    batch_events,
    unread_call,
)
from selfsense.parse.tool_use import note_unwatched_subagent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json

WORKSPACE = r"Workspace Directories\W+?- (.+)"


def folders() -> list[Path]:
    return sorted(Path(home()).glob("tmp/*/chats")) or [Path(home(), "tmp", "*", "chats")]


def recognises(record: Json) -> bool:
    return "sessionId" in record and "projectHash" in record


def route(path: Path) -> Route:
    return Route(project=origin_of(path).folder)


def window_of(path: Path) -> int:
    return tools.WINDOW


def moments(numbered: Iterable[tuple[int, Json]]) -> Iterator[Moment]:
    root = agent = ""
    for line, record in _as_last_written(numbered):
        text = content_text(record.get("content"))
        if record.get("kind") == "subagent":
            agent = string(record.get("sessionId"))
        elif text.startswith("<session_context>"):
            root = root or "".join(re.findall(WORKSPACE, text)[:1])
        events = _events(record, text, root)
        if events := [each for each in events if not (agent and isinstance(each, (Prompt, Reply)))]:
            yield Moment(line, agent, stamped(events, record))


def _as_last_written(numbered: Iterable[tuple[int, Json]]) -> Iterable[tuple[int, Json]]:
    """A record is written again as its calls go on. A compression copies some under new ids."""
    latest: dict[object, tuple[int, Json]] = {}
    before_the_copies = 0
    for line, record in numbered:
        if "sessionId" in mapping(record.get("$set")):
            before_the_copies = len(latest)
        elif mapping(record.get("$patch")).get("removeIds"):
            latest = dict(list(latest.items())[: before_the_copies or None])
            latest[line] = (line, {"type": "compression"})
            before_the_copies = 0
        elif "type" in record or recognises(record):
            latest[string(record.get("id")) or line] = (line, record)
    return latest.values()


def _events(record: Json, text: str, root: str) -> list[Event]:
    kind = record.get("type")
    if kind == "user":
        return tools.spoken(content_text(record.get("displayContent")) or text)
    if kind == "gemini":
        tokens = number(mapping(record.get("tokens")).get("input"))
        return of_a_step(text, tokens, _of_calls(mappings(record.get("toolCalls")), root), True)
    if kind == "info" and text.startswith("Request cancelled"):
        return [Interrupt()]
    return [Compaction()] if kind == "compression" else []


def _of_calls(made: list[Json], root: str) -> list[Event]:
    before: list[Event] = []
    calls = []
    for each in made:
        name, given = string(each.get("name")), mapping(each.get("args"))
        responses = [mapping(part.get("functionResponse")) for part in mappings(each.get("result"))]
        response = mapping(next(filter(None, responses), {}).get("response"))
        if not name or not response:
            before.append(unread_call())
            continue
        output, error = string(response.get("output")), string(response.get("error"))
        calls.append(tools.call_of(name, given, output, error, root))
        before += tools.skill_in(name, given, output)
        if calls[-1].kind == "delegate":
            note_unwatched_subagent(calls[-1], all_text([given, output]))
    return before + batch_events(calls) if calls else before
