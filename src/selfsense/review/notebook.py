"""What is noted for the second reader: this turn in full, and a little of the last few."""

from __future__ import annotations

from selfsense.base.lists import appended
from selfsense.base.masking import mask, mask_again
from selfsense.base.record import Record, list_of
from selfsense.ledger import events
from selfsense.ledger.facts import Facts
from selfsense.parse.call import Call
from selfsense.review import abridging, entries
from selfsense.review.entries import Entry
from selfsense.states.pins import Pins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.ledger.finding import Finding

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
        said = [each.check for each in findings if each.spoken or each.shown]
        self.turn.found = sorted({*self.turn.found, *said})

    def take_facts(self, facts: Facts) -> None:
        from selfsense.review import known_facts

        if self.turn.calls or self.turn.reply:
            self.turn.ledger = known_facts.of_the_ledger(facts.ledger)
            self.turn.proven = known_facts.proven_in(self.turn.reply, facts.ledger)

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
    return abridging.of_prose(mask(text[:40_000]), most)


def _summary(turn: TurnNotes) -> list[str]:
    request = "" if turn.is_woken else abridging.of_prose(turn.request, SHORT_REQUEST)
    counts = f"{turn.calls} calls, {turn.edits} edits, {turn.failures} failures"
    return [request, counts, abridging.of_prose(turn.reply, SHORT_REPLY)]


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
