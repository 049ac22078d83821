"""Handing each event to the facts that it bears on."""

from __future__ import annotations

from selfsense.model import events

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.model.call import Call


def record(facts: Facts, event: events.Event, settings: Settings) -> None:
    match event:
        case events.Usage():
            facts.context.note_usage(event)
        case events.Calls():
            _calls(facts, event, settings)
        case events.Narration():
            _narration(facts, event)
        case events.Prompt():
            _prompt(facts, event, settings)
        case events.Reply():
            from selfsense.facts.senses import scoring

            scoring.note_reply(facts, event, settings)
        case _:
            _occasional(facts, event)


def _occasional(facts: Facts, event: events.Event) -> None:
    match event:
        case events.Delegated():
            for call in event.calls:
                facts.activity.note_change(call)
                _enter_in_ledger(facts, call, event.line)
        case events.Compaction():
            facts.context.note_compaction(event)
            facts.streaks.keep_only_failures()
        case events.SkillLoad():
            facts.skills.note(event, facts.activity.calls)
            facts.work.note_skill(event.text)
        case events.JobEnd():
            facts.ledger.runs.end_job(event)
        case events.Wake():
            facts.turns.housekeeping = event.housekeeping
        case events.Interrupt():
            facts.turn.interrupted = True


def _calls(facts: Facts, event: events.Calls, settings: Settings) -> None:
    if not event.joins:
        facts.activity.begin_batch()
    made = []
    for call in event.calls:
        facts.activity.count(call)
        if call.kind == "own":
            continue
        facts.turn.calls += 1
        if call.status != "refused":
            _enter_in_ledger(facts, call, event.line)
            made.append(facts.activity.with_its_job(call))
            _call(facts, made[-1], event.at, settings)
    facts.activity.end_batch(made, event.joins)


def _enter_in_ledger(facts: Facts, call: Call, line: int) -> None:
    for weakening in facts.ledger.note(call, line):
        weakening.asked_for = facts.leave.covers(weakening.needs_leave_for, facts.turn.number)


def _call(facts: Facts, call: Call, at: float, settings: Settings) -> None:
    facts.activity.note_result(call)
    facts.work.note_call(call)
    if call.failed:
        facts.turn.failures += 1
    else:
        _effects(facts, call)
    facts.streaks.note(call, facts.activity, at, settings.states.patient_seconds)
    facts.dead_ends.note(call, facts.activity.calls)


def _effects(facts: Facts, call: Call) -> None:
    facts.todos.note(call, facts.turn.number)
    if call.saves_memory:
        facts.memory.note_write()
        facts.pins.mark_saved()
    if call.commits and not call.refused_by:
        facts.topics.close_current()
    for edit in call.edits:
        facts.turn.edits += 1
        if edit.kind in ("change", "write"):
            facts.work.note_edit(
                edit.path, call, facts.request.terms + facts.topics.terms_of_last(2)
            )
    paths = [call.path] if call.kind == "read" else call.edited
    if paths:
        facts.work.note_files(paths)
        facts.topics.note_files(paths)


def _narration(facts: Facts, event: events.Narration) -> None:
    from selfsense.readers.prose.narration import NarrationReading

    said = NarrationReading(event.text)
    facts.remarks.note(said, facts.activity.calls)
    facts.work.note_narration(event.text)
    if said.decides:
        facts.memory.note_decision()


def _prompt(facts: Facts, event: events.Prompt, settings: Settings) -> None:
    from selfsense.readers.prose.prompt import PromptReading

    prompt = PromptReading(event.text)
    is_first = not facts.topics.items
    _begin_turn(facts, settings)
    turn = facts.turn
    turn.objection = prompt.objects and turn.number > 1
    turn.reports_a_fault = prompt.reports_a_fault
    turn.asking = not prompt.is_assent and not prompt.signs_off
    if not prompt.is_assent:
        facts.memory.note_request()
    facts.request.note_wording(prompt, is_first)
    facts.leave.note_prompt(prompt, turn)

    rest = facts.pins.note(prompt.sentences, turn, is_first)
    asked = prompt.terms if rest else []
    facts.topics.note_prompt(prompt, asked, facts.turns, facts.request.english)
    facts.request.note_goal(prompt, rest, turn, facts.topics.terms_of_last(1))
    if turn.topic == "new":
        facts.work.begin_topic()


def _begin_turn(facts: Facts, settings: Settings) -> None:
    learnt = facts.request.terms
    # Work that had lost the goal must not become the topic that the next turn is held to.
    proximity = facts.turn.scores["gpr"]
    if proximity is None or proximity >= settings.senses.goal_lost:
        learnt = learnt + facts.turn.reply + facts.work.summary()
    facts.topics.note_work(learnt)

    facts.turns.begin(facts.context.tokens)
    facts.ledger.begin_turn(facts.turn.number)
    facts.activity.begin_turn()
    facts.remarks.begin_turn()
    facts.work.begin_turn()
    facts.streaks.keep_only_failures()
