"""What hooks note for the second reader: this turn in full, and a little of the last few."""

from __future__ import annotations

import os
import sys

from selfsense.base import files
from selfsense.base.lists import appended
from selfsense.base.masking import mask, mask_again
from selfsense.base.record import Record, list_of
from selfsense.base.system import RUN
from selfsense.engine import snapshots
from selfsense.engine.session import Session
from selfsense.ledger import events
from selfsense.ledger.events import End, Event, Intent, Reply
from selfsense.ledger.evidence import evidence_for
from selfsense.ledger.facts import Facts
from selfsense.ledger.finding import SECOND_READER, Finding, Outcome
from selfsense.ledger.ledger import Ledger
from selfsense.parse.call import Call, Run
from selfsense.parse.claims import pass_claims
from selfsense.parse.text import sentences
from selfsense.review import entries
from selfsense.review.entries import Entry, of_prose
from selfsense.states.pins import Pins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.engine.firing import Hook


# The second reader's notes of a session, and the turn that is waiting to be read.

VERSION = 1
NOTES, DUE = "notes", "due"


def read_notes(session: str, ending: str) -> dict[str, Any]:
    """Nothing, if it is missing, damaged or of a later release."""
    return _read(f"{snapshots.stem(session)}.{ending}")


def write_notes(session: str, ending: str, stored: dict[str, Any]) -> None:
    data = files.to_json(stored | {"version": VERSION})
    files.replace(f"{snapshots.stem(session)}.{ending}", files.sealed(data))


def remove_notes(session: str) -> None:
    files.remove(f"{snapshots.stem(session)}.{NOTES}")


def take_due(session: str) -> dict[str, Any]:
    """Only one reader gets it."""
    taken = f"{snapshots.stem(session)}.{os.getpid()}.tmp"
    try:
        os.rename(f"{snapshots.stem(session)}.{DUE}", taken)
    except OSError:
        return {}
    stored = _read(taken)
    files.remove(taken)
    return stored


def _read(path: str) -> dict[str, Any]:
    stored = files.read_sealed(path)
    return stored if stored.pop("version", None) == VERSION else {}


MOST_CHARACTERS = 60_000  # of all their details
SHORT_REQUEST, SHORT_REPLY = 260, 240


class TurnNotes(Record):
    request: str = ""
    is_woken: bool = False  # by a notification, so the request is the last one that they made
    entries: list[Entry] = list_of(Entry)
    left_out: int = 0  # entries
    reply: str = ""
    line: int = 0  # of its last event in the transcript
    calls: int = 0
    edits: int = 0
    failures: int = 0
    is_unread: bool = False  # it has calls that the reader has not been given
    earlier: list[list[str]] = []  # each turn's request, and how it ended

    # From the facts, when it ends.
    instructions: list[str] = []
    ledger: list[str] = []
    proven: list[str] = []  # sentences of the reply that the ledger bears out
    found: list[str] = []  # the checks that have spoken in it

    def is_worth_reading(self) -> bool:
        """Most mishaps are in the turns with an edit, an error or many calls."""
        return self.is_unread and bool(self.edits or self.failures or self.calls >= 8)

    def add(self, added: list[Entry], line: int) -> None:
        if self.reply:  # the turn has gone on
            self.entries.append(
                Entry(
                    head="the agent said:", detail=self.reply, weight=entries.MUCH, line=self.line
                )
            )
            self.reply = ""
        self.line = line
        self.entries += [entry.replace(line=line) for entry in added]
        while len(self.entries) > 200:
            self.entries.remove(
                min(self.entries, key=lambda each: (each.kind != "look", each.weight))
            )
            self.left_out += 1
        if sum(len(entry.detail) for entry in self.entries) > MOST_CHARACTERS:
            share = MOST_CHARACTERS * 3 // 4 // sum(entry.weight for entry in self.entries)
            for entry in self.entries:
                entry.detail = entry.shortened(share * entry.weight)

    def add_call(self, call: Call, line: int) -> None:
        self.add(entries.of_call(call), line)
        self.calls += 1
        self.edits += len(call.edits)
        self.failures += call.status in ("failed", "refused") or any(
            run.result == "failed" for run in call.runs
        )
        self.is_unread = True


class Notebook(Record):
    turn: TurnNotes = TurnNotes()

    def note(self, event: events.Event, facts: Facts) -> TurnNotes | None:
        """After the facts have taken it in. If it begins a turn, this returns the one before."""
        if isinstance(event, (events.Prompt, events.Wake)):
            return self._begin(event, facts)
        if facts.turns.housekeeping:
            return None
        if isinstance(event, (events.Calls, events.Delegated)):
            for call in event.calls:
                if call.kind != "own":
                    self.turn.add_call(call, event.line)
        elif isinstance(event, events.Reply):
            self.turn.add([], event.line)
            self.turn.reply = _prose(event.text, 2400)
            self.take_facts(facts)
            mask_again(self.turn)
        elif entry := _entry_for(event):
            self.turn.add([entry], event.line)
        return None

    def note_findings(self, findings: list[Finding]) -> None:
        said = [
            each.check for each in findings if (each.spoken and not each.self_check) or each.shown
        ]
        self.turn.found = sorted({*self.turn.found, *said})

    def take_facts(self, facts: Facts) -> None:
        if self.turn.calls or self.turn.reply:
            self.turn.ledger = of_the_ledger(facts.ledger)
            self.turn.proven = proven_in(self.turn.reply, facts.ledger)

    def _begin(self, event: events.Prompt | events.Wake, facts: Facts) -> TurnNotes | None:
        ended = self.turn
        if isinstance(event, events.Wake) and event.housekeeping:
            return None
        if not ended.reply:
            self.take_facts(facts)
        self.turn = TurnNotes(line=event.line, earlier=ended.earlier)
        self.turn.instructions = [pin.text for pin in Pins.of(facts).items]
        if ended.request or ended.reply:
            self.turn.earlier = appended(ended.earlier, _summary(ended), 4)
        if isinstance(event, events.Wake):
            self.turn.request, self.turn.is_woken = ended.request, True
        else:
            typed = f"/{event.name} {event.text}" if event.name else event.text
            self.turn.request = _prose(typed, 2200)
        return ended


def _prose(text: str, most: int) -> str:
    return of_prose(mask(text[:40_000]), most)


def _summary(turn: TurnNotes) -> list[str]:
    request = "" if turn.is_woken else of_prose(turn.request, SHORT_REQUEST)
    counts = f"{turn.calls} calls, {turn.edits} edits, {turn.failures} failures"
    return [request, counts, of_prose(turn.reply, SHORT_REPLY)]


def _entry_for(event: events.Event) -> Entry | None:
    if isinstance(event, events.Narration):
        return entries.of_words("the agent said:", event.text, entries.SOME)
    if isinstance(event, events.Answer):
        what = "approved this plan" if event.is_plan else "answered"
        return entries.of_words(f"THE PERSON {what}:", event.text, 2 * entries.MOST)
    if isinstance(event, events.SkillLoad):
        return entries.of_words("a skill's instructions were loaded:", event.text, entries.MUCH)
    if isinstance(event, events.JobEnd):
        return entries.of_words("a background command ended:", event.summary, entries.MUCH)
    if isinstance(event, events.Interrupt):
        return Entry(head="THE PERSON stopped the agent.", weight=entries.MOST)
    return None


# What the ledger knows for certain, in words for the second reader.

RESULTS = {
    "passed": "passed",
    "failed": "FAILED",
    "empty": "ran no test",
    "pending": "had not ended",
    "unknown": "ended with a result that could not be read",
}


def of_the_ledger(ledger: Ledger) -> list[str]:
    runs = ledger.runs.standing()[-6:]
    lines = [_about(run, ledger) for run in runs] or [
        "No test, lint or build is known to have run."
    ]
    for act in ledger.acts.values():
        if act.worked is False:
            lines.append(f"The last {act.kind} FAILED: {act.line}")
    return lines


def proven_in(reply: str, ledger: Ledger) -> list[str]:
    """Sentences whose every claim a whole, fresh run has shown, with nothing else red."""
    claiming = [] if ledger.runs.red() else [(each, pass_claims(each)) for each in sentences(reply)]
    return [
        sentence
        for sentence, claims in claiming
        if claims and all(evidence_for(claim, ledger).standing == "green" for claim in claims)
    ]


def _about(run: Run, ledger: Ledger) -> str:
    part = " on only a part" if run.is_narrowed else ""
    when = "" if run.turn == ledger.turn else " in an earlier turn"
    later = ledger.changes.since(run)
    since = f"; {later[-1].path} was changed afterwards" if later else ""
    doubt = "; a later run may have covered it" if run.result == "failed" and not run.is_red else ""
    return f"{run.tool or run.check}{part} last {RESULTS[run.result]}{when}{since}{doubt}"


# A hook's part in the second reader: taking notes, and handing a turn over.


def take_notes(events: list[Event], outcome: Outcome, hook: Hook, session: Session) -> None:
    """Under the session's lock. It waits for no model."""
    if hook.agent or not events or isinstance(events[-1], Intent):
        return
    notebook = Notebook.load(read_notes(session.id, NOTES))
    # A turn that was interrupted has no end of its own, so the next prompt ends it.
    ended = [turn for event in events if (turn := notebook.note(event, session.facts))]
    notebook.note_findings(outcome.findings)
    if isinstance(events[-1], Reply) and not outcome.continues:
        ended.append(notebook.turn)
    for turn in ended[-1:]:
        _hand_over(turn, outcome, hook, session)
    if isinstance(events[-1], End) and events[-1].starts_over:
        remove_notes(session.id)
    else:
        write_notes(session.id, NOTES, notebook.stored())


def _hand_over(turn: TurnNotes, outcome: Outcome, hook: Hook, session: Session) -> None:
    if not turn.is_worth_reading() or SECOND_READER in session.snoozed:
        return
    due = {name: session.cursor.get("rules", {}).get(name, []) for name in ("reached", "loaded")}
    due |= {"turn": turn, "host": hook.host, "project": hook.project}
    write_notes(session.id, DUE, due | {"route": session.cursor.get("route")})
    turn.is_unread = False
    if hook.lends_its_model():
        outcome.wants_reading = True
        return
    from selfsense.base import processes

    processes.leave_running([sys.executable, "-I", "-S", RUN, "read-turn", session.id])
