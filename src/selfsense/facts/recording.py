"""Handing each event to the facts that it bears on."""

from __future__ import annotations

from selfsense.base.lists import merge
from selfsense.facts.dead_ends import DeadEnds
from selfsense.facts.memory import Memory
from selfsense.facts.pins import Pins
from selfsense.facts.repetitions import Repetitions
from selfsense.facts.reported_fault import ReportedFault
from selfsense.facts.skills import Skills
from selfsense.facts.steps import Steps
from selfsense.facts.streaks import Streaks
from selfsense.facts.topics import Topics
from selfsense.house_rules.in_force import HouseRules, Instructions
from selfsense.model import events
from selfsense.readers.prose.words import has, phrases, spaced
from selfsense.readers.terms import terms
from selfsense.scores.work import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.model.call import Call
RETRYING = phrases(
    "try again, try that again, try once more, one more try, let me retry, another attempt"
)
DECIDING = phrases("""
    i decided, ive decided, ill go with, well go with, i chose, we agreed, the decision is,
    settled on
""")
EXCUSING = phrases("""
    pre existing, preexisting, unrelated, not related to, not caused by, failures are all from,
    failures are from, failures come from, failure is from, flaky
""")
GUESSING = phrases(
    "maybe, perhaps, probably, might, i guess, i think, not sure, hopefully, lets just"
)


def record(facts: Facts, event: events.Event, settings: Settings) -> None:
    if isinstance(event, events.Usage):
        facts.context.note_usage(event)
    elif isinstance(event, events.Calls):
        _calls(facts, event, settings)
    elif isinstance(event, events.Intent) and event.call.hazards:
        _note_prescriptions(facts)
    elif isinstance(event, events.Narration):
        _narration(facts, event)
    elif isinstance(event, events.Prompt):
        from selfsense.facts import words_of_the_person

        words_of_the_person.note_prompt(facts, event, settings)
    elif isinstance(event, events.Reply):
        from selfsense.facts import words_of_the_agent

        words_of_the_agent.note_reply(facts, event, settings)
    elif isinstance(event, events.Answer):
        from selfsense.facts import words_of_the_person

        words_of_the_person.note_answer(facts, event)
    elif isinstance(event, events.Rewind):
        from selfsense.facts import words_of_the_person

        words_of_the_person.note_rewind(facts, event)
    else:
        _occasional(facts, event)


def _occasional(facts: Facts, event: events.Event) -> None:
    if isinstance(event, events.Delegated):
        _delegated(facts, event)
    elif isinstance(event, events.Look):
        facts.ledger.note_outside(event.edits)
        Steps.of(facts).note_outside(event.edits, HouseRules.of(facts))
    elif isinstance(event, Instructions):
        HouseRules.of(facts).note_files(event)
    elif isinstance(event, events.Compaction):
        facts.context.note_compaction(event)
        Streaks.of(facts).keep_only_failures()
    elif isinstance(event, events.SkillLoad):
        Skills.of(facts).note(event, facts.activity.calls)
        Work.of(facts).plan = merge(Work.of(facts).plan, terms(event.text, 80), 300)
    elif isinstance(event, events.JobEnd):
        facts.ledger.runs.end_job(event)
    elif isinstance(event, events.Wake):
        facts.turns.housekeeping = event.housekeeping
        Repetitions.of(facts).begin_turn()  # a schedule asks for another look, as a person would
        Streaks.of(facts).keep_only_failures()
        if event.is_scheduled:
            Streaks.of(facts).live = []
    elif isinstance(event, events.Interrupt):
        facts.turn.interrupted = True


def _delegated(facts: Facts, event: events.Delegated) -> None:
    for call in event.calls:
        facts.activity.changes += call.changes
        if _may_fix(call):
            ReportedFault.of(facts).was_fixed = True
        _enter_in_ledger(facts, call, event)


def _calls(facts: Facts, event: events.Calls, settings: Settings) -> None:
    facts.activity.batches += not event.joins
    Repetitions.of(facts).latest = []
    made = []
    for call in event.calls:
        facts.activity.calls += 1
        if call.kind == "own":
            continue
        facts.activity.calls_since_prompt += 1
        facts.turn.calls += 1
        if call.status != "refused":
            _enter_in_ledger(facts, call, event)
            made.append(facts.activity.with_its_job(call))
            _call(facts, made[-1], event.at, settings)
    facts.activity.end_batch(made, event.joins)


def _enter_in_ledger(facts: Facts, call: Call, event: events.Event) -> None:
    for run in call.runs:
        run.at = event.at
    Steps.of(facts).note(call, HouseRules.of(facts))
    for weakening in facts.ledger.note(call, event.line):
        is_permitted = facts.permissions.covers(weakening.needs_permission_for, facts.turn.number)
        may_remove = facts.permissions.covers("delete", facts.turn.number)
        weakening.asked_for = is_permitted or weakening.follows(facts.request.goal, may_remove)


def _call(facts: Facts, call: Call, at: float, settings: Settings) -> None:
    facts.activity.note_result(call)
    if call.failed:
        facts.turn.failures += 1
    else:
        _effects(facts, call)
    Repetitions.of(facts).note(call, facts.activity.calls, at, settings.states.patient_seconds)
    Streaks.of(facts).note(call, facts.activity, at, settings.states.patient_seconds)
    DeadEnds.of(facts).note(call, facts.activity.calls)
    asked = facts.request.terms + Topics.of(facts).terms_of_last(2) if call.edits else []
    Work.of(facts).note_call(call, asked)


def _effects(facts: Facts, call: Call) -> None:
    facts.todos.note(call, facts.turn.number)
    if call.saves_memory:
        vars(facts).update(memory=Memory(writes=Memory.of(facts).writes + 1))
        for pin in Pins.of(facts).items:
            pin.saved = True
    if call.commits and not call.refusal:
        Topics.of(facts).close_current()
    facts.turn.edits += len(call.edits)
    if _may_fix(call):
        ReportedFault.of(facts).was_fixed = True
    paths = [call.path] if call.kind == "read" else call.edited
    if paths:
        facts.activity.note_files(paths)
        Topics.of(facts).note_files(paths)


def _may_fix(call: Call) -> bool:
    return any(not edit.only_logs for edit in call.edits)


def _narration(facts: Facts, event: events.Narration) -> None:
    words, work = spaced(event.text[:2000]), Work.of(facts)
    work.narration = merge(work.narration, terms(event.text, 60), 300)
    facts.narration.retries += has(words, RETRYING)
    Memory.of(facts).decisions += has(words, DECIDING)
    if has(words, EXCUSING):
        facts.narration.excused_at = facts.ledger.order
    if has(words, GUESSING):
        facts.narration.last_guess = facts.activity.calls + 1


def inherit(facts: Facts, parent: Facts) -> None:
    """A subagent is held to its parent's rules, has its permissions, and shares its work."""
    vars(facts).update(house_rules=HouseRules.of(parent), steps=Steps.of(parent))
    facts.passwords = parent.passwords
    facts.ledger.changes.files = parent.ledger.changes.files | facts.ledger.changes.files
    permitted = parent.permissions.current(parent.turn.number)
    facts.permissions.given = dict.fromkeys(permitted, facts.turn.number)


def _note_prescriptions(facts: Facts) -> None:
    """The hazards that an instruction file, a skill or a pin tells the agent to use."""
    by_files = [
        rule.pattern for rule in HouseRules.of(facts).from_files if rule.kind == "permission"
    ]
    facts.permissions.prescribed = by_files + Skills.of(facts).prescribed
    if pinned := [pin.text for pin in Pins.of(facts).items if "-" in pin.text]:  # only a flag can
        from selfsense.readers.prose.permissions import hazards_prescribed

        facts.permissions.prescribed += hazards_prescribed("\n".join(pinned))
