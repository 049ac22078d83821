"""Recorded sessions through the same engine and policy as live ones. No live state is touched."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from selfsense.base.lists import drop_oldest
from selfsense.base.masking import excerpt, use_fingerprints
from selfsense.engine import messages
from selfsense.engine.log import describe_fault
from selfsense.engine.policy import advance
from selfsense.engine.session import Session
from selfsense.engine.step import inherit
from selfsense.hosts.moments import Moment
from selfsense.hosts.transcripts import Transcript, found_in, is_stored, origin_of
from selfsense.ledger.events import Event, Prompt, is_unread
from selfsense.ledger.finding import Finding, Outcome
from selfsense.ledger.reading import Reading
from selfsense.ledger.turns import Turn
from selfsense.review.notebook import Notebook, TurnNotes
from selfsense.workspace.documents import use_env_files_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings

Row = dict[str, Any]
Reader = Callable[[TurnNotes], Reading]


def transcripts_in(paths: list[Path]) -> list[Path]:
    """Each file once, under the first name by which it is reached."""
    found: dict[str, Path] = {}
    for path in paths:
        for file in found_in(path):
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


class Replay:
    def __init__(
        self, path: Path, settings: Settings, on_bytes: Callable[[int], None] = lambda _: None
    ) -> None:
        self.transcript = Transcript(path, on_bytes)
        self.settings = settings
        self.session = Session()
        self.subagents: dict[str, Session] = {}
        self.calls = 0
        self.unread_calls = 0
        self.project = ""  # if it is known better than the transcript knows it
        self.notebook = Notebook()
        self.reader: Reader | None = None  # with one, turns are read as they end
        self.readings: dict[int, Reading] = {}  # by turn

    def steps(self) -> Iterator[tuple[Moment, Outcome]]:
        path = self.transcript.path
        use_env_files_of(self.project or (origin_of(path).folder if is_stored(path) else ""))
        use_fingerprints([])
        for moment in self.transcript.moments():
            session = self.session_of(moment.agent)
            if not moment.agent or not self.session.facts.turn.number:  # the file is this agent's
                session.facts.context.whole_session = self.transcript.window
            if moment.agent:
                inherit(session.facts, self.session.facts)
            before = session.facts.activity.calls
            outcome = advance(session, moment.events, self.settings)
            self.calls += session.facts.activity.calls - before
            self.unread_calls += sum(map(is_unread, moment.events))
            if self.reader and not moment.agent:
                yield from self._note(moment, outcome)
            yield moment, outcome
        if self.reader:
            self.notebook.take_facts(self.session.facts)
            yield from self._opinions_of(self.notebook.turn)

    def _note(self, moment: Moment, outcome: Outcome) -> Iterator[tuple[Moment, Outcome]]:
        for event in moment.events:
            if ended := self.notebook.note(event, self.session.facts):
                yield from self._opinions_of(ended)
        self.notebook.note_findings(outcome.findings)

    def _opinions_of(self, turn: TurnNotes) -> Iterator[tuple[Moment, Outcome]]:
        if self.reader and turn.is_worth_reading():
            reading = self.readings[turn.number] = self.reader(turn)
            if reading.findings:
                yield Moment(turn.line, "", [Event()]), Outcome(findings=reading.findings)

    def rows(self) -> Iterator[Row]:
        """The rows of `replay --json`. A turn's row comes first, but is known last."""
        held: list[Row] = []
        turns: list[tuple[Row, Turn]] = []
        for moment, outcome in self.steps():
            event = moment.events[-1]
            place = {"file": str(self.transcript.path), "line": moment.line}
            if isinstance(event, Prompt) and not moment.agent:
                # Until a reply has come, a finding may yet be raised about an earlier line.
                if self.session.facts.turns.previous().replied:
                    yield from _completed(held, turns, self.readings)
                    held, turns = [], []
                if event.text:
                    row = {"kind": "turn", **place, "prompt": excerpt(event.text, 200)}
                    held.append(row)
                    turns.append((row, self.session.facts.turn))
            held += _outcome_rows(outcome, place, moment.agent)
        yield from _completed(held, turns, self.readings)

    def session_of(self, agent: str) -> Session:
        if not agent:
            return self.session
        if agent not in self.subagents:
            self.subagents[agent] = Session()
            drop_oldest(self.subagents, 32)
        return self.subagents[agent]


def _outcome_rows(outcome: Outcome, place: Row, agent: str) -> Iterator[Row]:
    for finding in outcome.findings:
        yield _finding_row(finding, place, agent)
    for part, error in outcome.faults:
        yield {"kind": "fault", **place, "part": part, "error": describe_fault(error)}
    if outcome.receipt:
        yield {"kind": "receipt", **place, "notice": outcome.receipt}
    if outcome.to_model and outcome.restores:
        yield {"kind": "restoration", **place, "message": outcome.to_model}


def _finding_row(finding: Finding, place: Row, agent: str) -> Row:
    row = {
        "kind": "finding",
        **place,
        "rule": finding.rule,
        "check": finding.check,
        "severity": finding.severity,
        "spoken": finding.spoken,
        "shown": finding.shown,
        "signal": finding.signal,
        "action": finding.action,
        "episode": finding.key,
        "agent": agent or None,
    }
    if finding.by:
        row.update(by=finding.by, quote=finding.quote, sure=finding.sure)
        row["notice"] = messages.opinions([finding], advises=False)
    if finding.self_check and finding.spoken:
        row["self_check"] = True
    if finding.line:
        row["line"] = finding.line
    if finding.shown:
        row["receipt"] = finding.receipt
    if finding.spoken:
        row["message"] = messages.for_model(finding)
    if finding.to_person and (finding.spoken or finding.only_to_person):
        row["notice"] = messages.for_person(finding)
    return row


def _completed(
    held: list[Row], turns: list[tuple[Row, Turn]], readings: dict[int, Reading]
) -> list[Row]:
    for row, turn in turns:
        reading = readings.get(turn.number, Reading())
        row.update(topic=turn.topic, pinned=turn.pinned, scores=turn.scores | reading.scores())
        if reading.scores() or reading.objection is not None:
            row["opinion"] = {"scores": list(reading.scores()), "objection": reading.objection}
    return sorted(held, key=lambda row: row["line"])
