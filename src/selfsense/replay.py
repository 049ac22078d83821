"""Recorded sessions through the same engine and policy as live ones. No live state is touched."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from selfsense.config.schema import Settings
from selfsense.engine import messages
from selfsense.engine.events import Prompt
from selfsense.engine.policy import Outcome, advance
from selfsense.engine.records import Turn
from selfsense.engine.session import Session
from selfsense.hosts.transcripts import Moment, Transcript
from selfsense.text.secrets import excerpt

MOST_SUBAGENTS = 32
Row = dict[str, Any]


def transcripts_in(paths: list[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            found = (
                each
                for each in path.rglob("*")
                if each.suffix.lower() == ".jsonl" or each.name == "session-branch.json"
            )
            yield from filter(Path.is_file, sorted(found))
        else:
            yield path


class Replay:
    def __init__(self, path: Path, settings: Settings, on_bytes: Callable[[int], None] = lambda _: None) -> None:
        self.transcript, self.settings = Transcript(path, on_bytes), settings
        self.session = Session()
        self.subagents: dict[str, Session] = {}
        self.calls = 0

    def steps(self) -> Iterator[tuple[Moment, Outcome]]:
        for moment in self.transcript.moments():
            session = self.subagents.setdefault(moment.agent, Session()) if moment.agent else self.session
            if len(self.subagents) > MOST_SUBAGENTS:
                del self.subagents[next(iter(self.subagents))]
            before = session.calls
            outcome = advance(session, moment.events, self.settings)
            self.calls += session.calls - before
            yield moment, outcome

    def rows(self, watch: Callable[[Moment], None] = lambda _: None) -> Iterator[Row]:
        """The rows of `replay --json`. A turn's row comes first but is known last, so its findings wait for it."""
        held: list[Row] = []
        turn: Turn | None = None
        for moment, outcome in self.steps():
            watch(moment)
            event, place = moment.events[-1], {"file": str(self.transcript.path), "line": moment.line}
            if isinstance(event, Prompt) and not moment.agent:
                yield from _completed(held, turn)
                turn = self.session.turn if event.text else None
                held = [{"kind": "turn", **place, "prompt": excerpt(event.text, 200)}] if turn else []
            held += _finding_rows(outcome, place, moment.agent)
            if outcome.to_model and outcome.restores:
                held.append({"kind": "restoration", **place, "message": outcome.to_model})
            if not turn:
                yield from _completed(held, None)
                held = []
        yield from _completed(held, turn)


def _finding_rows(outcome: Outcome, place: Row, agent: str) -> Iterator[Row]:
    for finding in outcome.findings:
        said = {"message": messages.for_model(finding)} if finding["spoken"] else {}
        if said and finding["to_person"]:
            said["notice"] = messages.for_person(finding)
        yield {
            "kind": "finding",
            **place,
            "rule": finding["rule"],
            "severity": finding["severity"],
            "spoken": finding["spoken"],
            "signal": finding["signal"],
            "action": finding["action"],
            "episode": finding["key"],
            "agent": agent or None,
            **said,
        }


def _completed(held: list[Row], turn: Turn | None) -> list[Row]:
    if turn:
        held[0] |= {"topic": turn["topic"], "pinned": turn["pinned"], "scores": turn["scores"]}
    return sorted(held, key=lambda row: row["line"])
