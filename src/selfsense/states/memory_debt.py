"""Memory Debt: what should last is saved nowhere, or a known dead end is tried again."""

from __future__ import annotations

from selfsense.base.display import count, quote
from selfsense.base.lists import appended, merge
from selfsense.base.record import Record, list_of
from selfsense.ledger.events import Calls, Event
from selfsense.ledger.facts import CheckState, Facts, Part
from selfsense.ledger.finding import Finding
from selfsense.parse.call import Call, Missing
from selfsense.parse.terms import share, signature
from selfsense.states.pins import Pins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings


# How much has happened since the agent last wrote to its memory.


class Memory(Part):
    NAME = "memory"
    writes: int = 0
    requests: int = 0
    decisions: int = 0


ACTION = (
    "Write those that should outlast this session to memory in one go, "
    "and tell the person what you saved. They can do it with `/selfsense pins save`."
)


class State(CheckState):
    NAME = "unsaved-instruction"
    told: list[int] = []


def unsaved_instruction(facts: Facts, event: Event, settings: Settings) -> Finding | None:
    """What the person said should last is in no memory file.

    It speaks once about an instruction, and only if that says that it is to last. Turns without a
    memory write are only a note: most turns hold nothing worth saving.
    """
    limits = settings.states
    unsaved = [pin.text for pin in Pins.of(facts).items if pin.for_good and not pin.saved]
    compaction_nears = facts.context.used_share(settings) >= limits.fatigue_medium
    if len(unsaved) > limits.unsaved_facts or (unsaved and compaction_nears):
        return _unsaved(State.of(facts), unsaved)
    return _long_since_a_write(facts, settings)


def _unsaved(state: State, unsaved: list[str]) -> Finding:
    # While any that the model has been told of is unsaved, it has decided, and is not told again.
    if set(state.told).isdisjoint(map(signature, unsaved)):
        state.told = list(map(signature, unsaved))
    quoted = "; ".join(quote(text, 110) for text in unsaved[-3:])
    return Finding(
        key=str(state.told),
        severity="medium",
        signal=f"{count(len(unsaved), 'standing instruction')} not saved: {quoted}.",
        impact="They will be lost when this session ends.",
        action=ACTION,
    )


def _long_since_a_write(facts: Facts, settings: Settings) -> Finding | None:
    decisions = Memory.of(facts).decisions + sum(not pin.saved for pin in Pins.of(facts).items)
    turns = Memory.of(facts).requests
    if decisions <= settings.states.unsaved_facts and turns <= settings.states.memory_turns:
        return None
    counts = f"{count(turns, 'turn')} and {count(decisions, 'decision')}"
    return Finding(
        key=str(Memory.of(facts).writes),
        signal=f"{counts} since the last memory write.",
        impact="Decisions may be lost when this session ends.",
        action=ACTION,
    )


# Dead ends: commands that failed as missing or unknown, and then worked in another form.

REACH = 6  # calls within which the working form must come
# The working form keeps this share of the failed one's words, and adds only so many.
SAME_WORDS = 0.7
MOST_ADDED_WORDS = 2


class DeadEnd(Record):
    UNSTORED = ("orders",)

    failed: str = ""
    error: str = ""
    missing: Missing = Missing()
    words: list[int] = []
    call: int = 0
    orders: list[int] = []  # in the ledger: of the failure, and of the form that worked
    only_looked: bool = False
    worked: str = ""
    is_told: bool = False  # the project's memory has it


class DeadEnds(Part):
    NAME = "dead_ends"
    candidates: list[DeadEnd] = list_of(DeadEnd)  # recent failures with no working form yet
    known: list[DeadEnd] = list_of(DeadEnd)
    forms_that_worked: list[int] = []  # since the project's memory was last told

    def note(self, call: Call, number: int) -> None:
        self.candidates = [each for each in self.candidates if number - each.call <= REACH]
        if call.missing:
            candidate = DeadEnd(
                failed=call.label,
                error=call.error,
                missing=call.missing,
                words=call.words,
                call=number,
                orders=[call.order],
                only_looked=call.is_probe or not call.own_output or call.kind == "read",
            )
            self.candidates = appended(self.candidates, candidate, 4)
            failed = form_of(candidate)
            self.forms_that_worked = [form for form in self.forms_that_worked if form != failed]
        elif call.kind == "shell" and (not call.failed or call.runs):  # failing tests did run
            self._note_working(call)

    def note_told(self) -> None:
        self.forms_that_worked = []
        for end in self.known:
            end.is_told = True

    def _note_working(self, call: Call) -> None:
        # A form that works after all, once its program is installed say, is no dead end.
        forms = [form_of_words(call.words), *call.words[:1]]
        self.known = [end for end in self.known if form_of(end) not in forms]
        self.forms_that_worked = merge(self.forms_that_worked, forms, 80)
        for end in [each for each in self.candidates if _works_instead(call, each)]:
            self.candidates.remove(end)
            end.worked = call.label
            end.orders.append(call.order)
            others = [other for other in self.known if not other.missing.is_same(end.missing)]
            self.known = appended(others, end, 8)


def form_of_words(words: list[int]) -> int:
    return signature(str(words))


def form_of(end: DeadEnd) -> int:
    """What disproves it by working: the program, if that was missing, or else the same words."""
    program = signature(end.missing.word)
    if end.missing.kind == "program" and end.words[:1] == [program]:
        return program
    return form_of_words(end.words)


def _works_instead(call: Call, end: DeadEnd) -> bool:
    if not end.words or not call.words or call.words == end.words or call.is_probe:
        return False
    if signature(end.missing.word) in call.words:
        return end.missing.kind != "path" and _differ_by_a_prefix(end.words, call.words)
    return _replaces_the_word(call.words, end)


def _differ_by_a_prefix(failed: list[int], worked: list[int]) -> bool:
    shorter, longer = sorted((failed, worked), key=len)
    return longer[-len(shorter) :] == shorter


def _replaces_the_word(worked: list[int], end: DeadEnd) -> bool:
    missing = signature(end.missing.word)
    rest = [word for word in end.words if word != missing]
    was_the_program = end.missing.kind == "program" or missing == end.words[0]
    if not was_the_program and worked[0] not in rest:
        return False
    return share(rest, worked) >= SAME_WORDS and len(worked) <= len(end.words) + MOST_ADDED_WORDS


def dead_end(facts: Facts, event: Calls, settings: Settings) -> Finding | None:
    """A command that is known not to work fails again, and we know what did work."""
    for failure in reversed(DeadEnds.of(facts).candidates):
        for known in DeadEnds.of(facts).known:
            if known.missing.is_same(failure.missing) and known.call < failure.call:
                return _finding(failure, known, facts.context.compactions)
    return None


def _finding(failure: DeadEnd, known: DeadEnd, compactions: int) -> Finding:
    return Finding(
        key=str((known.missing.word, compactions)),
        severity="medium",
        signal=(
            f"{quote(failure.failed)} failed as it did earlier ({quote(failure.error)}). "
            f"What worked then: {quote(known.worked, 140)}."
        ),
        impact="Calls go on finding out what this session already knew.",
        action="Use the form that worked, and note it in memory.",
        rests_on=known.orders + failure.orders,
    )
