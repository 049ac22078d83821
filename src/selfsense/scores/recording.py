"""Handing each event to the scores, once the facts have had it."""

from __future__ import annotations

from selfsense.facts.topics import Topics
from selfsense.model import events
from selfsense.scores.work import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts


def end_turn(facts: Facts, settings: Settings) -> None:
    """Work that had lost the goal must not become the topic that the next turn is held to."""
    work = Work.of(facts)
    proximity = facts.turn.scores["gpr"]
    if proximity is None or proximity >= settings.senses.goal_lost:
        Topics.of(facts).note_work(facts.turn.reply + work.summary())
    work.begin_turn()


def record(facts: Facts, event: events.Event, settings: Settings) -> None:
    work = Work.of(facts)
    if isinstance(event, events.Prompt) and facts.turn.topic == "new":
        work.begin_topic()
    elif isinstance(event, events.Calls):
        _calls(facts)
    elif isinstance(event, events.Narration):
        work.note_narration(event.text)
    elif isinstance(event, events.SkillLoad):
        work.note_skill(event.text)
    elif isinstance(event, events.Reply):
        from selfsense.scores.scoring import score_reply

        score_reply(facts, event, settings)


def _calls(facts: Facts) -> None:
    work = Work.of(facts)
    for call in facts.activity.latest:
        work.note_call(call)
        for edit in [] if call.failed else call.edits:
            if edit.kind in ("change", "write"):
                asked = facts.request.terms + Topics.of(facts).terms_of_last(2)
                work.note_edit(edit.path, call, asked)
