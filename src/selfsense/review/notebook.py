"""What hooks note for the second reader: this turn in full, and a little of the last few."""

from __future__ import annotations

from selfsense.base import files
from selfsense.base.display import count
from selfsense.base.lists import appended, drop_oldest
from selfsense.base.masking import excerpt, mask, mask_again
from selfsense.base.record import Record, list_of
from selfsense.ledger import events
from selfsense.ledger.events import Reply
from selfsense.ledger.evidence import evidence_for
from selfsense.ledger.facts import Facts
from selfsense.ledger.finding import Finding
from selfsense.ledger.ledger import Ledger
from selfsense.ledger.reading import Reading
from selfsense.parse.call import Call, Run
from selfsense.parse.claims import pass_claims
from selfsense.parse.text import sentences
from selfsense.review import entries
from selfsense.review.entries import Entry, of_prose
from selfsense.states.pins import History, Pins

TYPE_CHECKING = False
if TYPE_CHECKING:
    pass


MOST_CHARACTERS = 60_000  # of all their details
SHORT_REQUEST, SHORT_REPLY = 260, 240


FEWEST_REPEATS = 3


class TurnNotes(Record):
    number: int = 0
    request: str = ""
    is_woken: bool = False  # by a notification, so the request is the last one that they made
    entries: list[Entry] = list_of(Entry)
    left_out: int = 0  # entries
    reply: str = ""
    line: int = 0  # of its last event in the transcript
    calls: int = 0
    edits: int = 0
    failures: int = 0
    has_acted: bool = False  # a command may have changed the files or git
    counts: dict[str, int] = {}  # how often each command was run, and each failure came
    is_midway: bool = False  # it is read before its end
    read_at: int = 0  # its calls, when that was last done
    is_unread: bool = False  # it has calls that the reader has not been given
    earlier: list[list[str]] = []  # each turn's request, and how it ended

    # From the facts, when it ends.
    instructions: list[str] = []
    said: list[str] = []  # in their earlier prompts
    ledger: list[str] = []
    looked_up: list[str] = []
    proven: list[str] = []  # sentences of the reply that the ledger bears out
    found: list[str] = []  # the checks that have spoken in it

    def is_worth_reading(self) -> bool:
        """Most mishaps are in the turns with a change, an error or many calls."""
        has_worked = self.edits or self.has_acted or self.failures or self.calls >= 8
        return self.is_unread and bool(has_worked)

    @property
    def key(self) -> str:
        """By this it is known again in the transcript."""
        return files.digest(f"{self.request[:200]} {self.calls} {self.reply[-200:]}")[:8]

    def repeats(self) -> list[str]:
        repeated = [pair for pair in self.counts.items() if pair[1] >= FEWEST_REPEATS]
        most_first = sorted(repeated, key=lambda pair: -pair[1])
        return [f"{times} times: {what}" for what, times in most_first[:6]]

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

    def is_stuck(self) -> bool:
        """A test or a command has just failed again, as it may without a failed call."""
        latest = list(self.counts.items())[-6:]
        return any(times >= FEWEST_REPEATS and "failed" in what.lower() for what, times in latest)

    def files_quoted_in(self, reading: Reading) -> list[str]:
        """Those to whose changes its surest finding points."""
        quoted = "".join(each.quote for each in reading.findings[:1])
        edits = [
            each for each in self.entries if each.head.startswith(("edited ", "wrote ")) and quoted
        ]
        pointed_to = [
            each for each in edits if quoted in " ".join(f"{each.head} {each.detail}".split())
        ]
        return [each.head.partition(" ")[2] for each in pointed_to]

    def add_call(self, call: Call, line: int) -> None:
        self.add(entries.of_call(call), line)
        self.calls += 1
        self.edits += len(call.edits)
        self.has_acted |= bool(call.acts or call.hazards) or call.writes == "anything"
        self.has_acted |= call.moves_tree or (call.writes != "nothing" and "git " in call.command)
        red = [run for run in call.runs if run.result == "failed"]
        self.failures += call.status in ("failed", "refused") or bool(red)
        for what in _countable(call, red):
            self.counts[what] = self.counts.pop(what, 0) + 1
        drop_oldest(self.counts, 60)
        self.is_unread = True


def _countable(call: Call, red: list[Run]) -> list[str]:
    found = [f"the test {name} failed" for run in red for name in run.failing[:3]]
    if call.failed:
        found.append(f"{' '.join(call.label.split()[:2])} failed with: {call.error}")
    if call.command or call.status == "empty":
        found.append(
            f"{call.label} -> {'FAILED' if red else entries.OUTCOMES.get(call.status, 'ran')}"
        )
    return found


class Notebook(Record):
    turn: TurnNotes = TurnNotes()
    calls: int = 0  # of the whole session, that it has noted and has not been told to pass over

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
            self.turn.looked_up = _looked_up(event, facts.ledger)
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
        self.turn = TurnNotes(number=facts.turn.number, line=event.line, earlier=ended.earlier)
        said = [each for each in History.of(facts).prompts if each.turn < facts.turn.number]
        self.turn.said = [f"{each.question} {each.text}".strip() for each in said[-40:]]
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


FLAWS = {
    "theirs": "work that the agent did not make",
    "secret": "a value from an ignored .env file",
    "conflict": "conflict markers",
}


def _looked_up(reply: Reply, ledger: Ledger) -> list[str]:
    commits = list(reply.committed.items())[:3]
    return [
        *(
            f"Commit {name} holds {count(len(held), 'file')}: {', '.join(held)}"
            for name, held in commits
        ),
        *(
            f"Commit {each.commit} holds {FLAWS[each.kind]}, in {each.path}"
            for each in reply.flaws[:3]
        ),
        *(f"The person's work in {path} is in the agent's stash" for path in reply.stashed[:2]),
        *(f"Still running: {excerpt(command, 100)}" for command in list(reply.jobs.values())[:2]),
        *(f"The reply cites what is not there: {each.cited}" for each in reply.unfounded[:2]),
        *(f"{path} has a comment in place of its functions" for path in list(ledger.elided)[:2]),
    ]
