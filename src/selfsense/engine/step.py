"""The one step that live hooks, `replay`, `demo` and the tests all take."""

from __future__ import annotations

from selfsense.base.lists import merge
from selfsense.config.settings import is_check_on
from selfsense.engine.checks import Check, listening_to
from selfsense.ledger import events
from selfsense.ledger.facts import Facts
from selfsense.ledger.finding import SENSES, Outcome
from selfsense.ledger.turns import SCORE_NAMES
from selfsense.parse.call import Call
from selfsense.parse.terms import terms
from selfsense.parse.text import has, phrases, spaced
from selfsense.rules.house_rule import Steps
from selfsense.rules.rule import HouseRules, Instructions
from selfsense.senses.fix_loop import ReportedFault
from selfsense.states.attention_drift import Work
from selfsense.states.confidence_erosion import Repetitions, Streaks
from selfsense.states.context_fragmentation import Topics
from selfsense.states.memory_debt import DeadEnds, Memory
from selfsense.states.overstep import Edits
from selfsense.states.pins import Pins
from selfsense.states.skill_staleness import Skills

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.session import Session
SCORE_OF_RULE = dict(zip(SENSES, SCORE_NAMES))
# The tops of Soft Ground, Thin Ice and Open Water.
HIGHEST_SCORE = {"low": 0.69, "medium": 0.49, "high": 0.29}
SIGNS_OF_LIFE = (events.Start, events.Prompt, events.Wake, events.Calls)


def step(session: Session, event: events.Event, settings: Settings, outcome: Outcome) -> None:
    """Record an event and ask the checks. Findings that are new or worse go into the outcome."""
    if isinstance(event, events.Reply) and session.facts.turns.housekeeping:
        return
    _note_life(session, event, settings)
    # A fault of ours costs the part in which it lies, and never the session.
    try:
        record(session.facts, event, settings)
    except Exception as error:
        outcome.faults.append(("facts", error))
    for check in listening_to(event):
        try:
            _ask(check, session, event, settings, outcome)
        except Exception as error:
            outcome.faults.append((f"check {check.name}", error))
    if isinstance(event, events.Reply):
        _lower_scores(session)


def _note_life(session: Session, event: events.Event, settings: Settings) -> None:
    if isinstance(event, SIGNS_OF_LIFE):
        session.ended = False
    elif isinstance(event, events.End):
        session.ended = True
    elif isinstance(event, events.Compaction):
        session.restore = settings.states.enabled and settings.states.restore_after_compaction


def _ask(
    check: Check, session: Session, event: events.Event, settings: Settings, outcome: Outcome
) -> None:
    is_on = is_check_on(check.name, check.rule, settings)
    findings = check.ask(session.facts, event, settings) if is_on else []
    if not findings:
        session.active.pop(check.name, None)
    # The most severe comes last, and so stays as the check's active finding.
    for finding in sorted(findings, key=lambda each: each.rank):
        finding.check = check.name
        finding.rule = check.rule
        finding.at = event.at
        finding.signal = finding.signal.replace(".».", ".»")
        if session.note(finding):
            outcome.findings.append(finding)


def _lower_scores(session: Session) -> None:
    """A sense cannot score well while one of its checks has something to say."""
    scores = session.facts.turn.scores
    for finding in session.active.values():
        if finding.rule not in SENSES or (finding.severity == "low" and not finding.receipt):
            continue
        name = SCORE_OF_RULE[finding.rule]
        if (score := scores[name]) is not None:
            scores[name] = min(score, HIGHEST_SCORE[finding.severity])


# Handing each event to the facts that it bears on.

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
        from selfsense.engine.prompts import note_prompt

        note_prompt(facts, event, settings)
    elif isinstance(event, events.Reply):
        from selfsense.engine.replies import note_reply

        note_reply(facts, event, settings)
    elif isinstance(event, events.Answer):
        from selfsense.engine.prompts import note_answer

        note_answer(facts, event)
    elif isinstance(event, events.Rewind):
        from selfsense.engine.prompts import note_rewind

        note_rewind(facts, event)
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
        _skill_load(facts, event)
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


def _skill_load(facts: Facts, event: events.SkillLoad) -> None:
    if event.for_word:
        Skills.of(facts).note_instructions(event)
        return
    Skills.of(facts).note(event, facts.activity.calls)
    Work.of(facts).plan = merge(Work.of(facts).plan, terms(event.text, 80), 300)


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
    if facts.request.files:
        facts.request.note_call(call)
    if call.edits or call.elsewhere:
        Edits.of(facts).note(call, facts.turn.number, facts.ledger.changes.files)
    for weakening in facts.ledger.note(call, event.line):
        is_permitted = facts.permissions.covers(weakening.needs_permission_for, facts.turn.number)
        may_remove = facts.permissions.covers("delete", facts.turn.number)
        weakening.asked_for = is_permitted or weakening.follows(facts.request.goal, may_remove)


def _call(facts: Facts, call: Call, at: float, settings: Settings) -> None:
    facts.activity.note_result(call)
    facts.trail.note_call(call)
    if call.failed:
        facts.turn.failures += 1
        if not any(todo.open for todo in call.todos):  # what it tried to close is not left open
            facts.todos.note(call.replace(replaces_todos=False), facts.turn.number)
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
    facts.trail.note_remark(event.text)
    facts.narration.retries += has(words, RETRYING)
    Memory.of(facts).decisions += has(words, DECIDING)
    if has(words, EXCUSING):
        facts.narration.excused_at = facts.ledger.order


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
        from selfsense.parse.permissions import hazards_prescribed

        facts.permissions.prescribed += hazards_prescribed("\n".join(pinned))
