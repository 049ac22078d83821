"""Reading a live turn, away from the hooks: by a child of the host's, or by the host itself."""

from __future__ import annotations

import time
from typing import Any

from selfsense.base import files
from selfsense.base.fields import mapping, number, string
from selfsense.base.masking import excerpt
from selfsense.base.record import Record, optional
from selfsense.config.settings import load, model_command
from selfsense.engine import log
from selfsense.engine import opinions as said
from selfsense.engine.catalog import SECONDS_PER_DAY
from selfsense.engine.snapshots import Snapshot
from selfsense.hosts import models
from selfsense.hosts.hook import Route
from selfsense.hosts.table import host_named
from selfsense.review import brief, opinions
from selfsense.review.brief import written_rules
from selfsense.review.model import CHARACTERS_PER_TOKEN, LONGEST_CAUSE, PATIENCE, Answer, NoAnswer
from selfsense.review.notebook import TurnNotes
from selfsense.store import notes
from selfsense.workspace.documents import use_env_files_of


class Question(Record):
    """A host that lends its model gets this, and gives it back with the answer."""

    session: str = ""
    host: str = ""
    project: str = ""
    turn: TurnNotes = TurnNotes()
    prompt: str = ""
    model: str = ""
    route: Route | None = optional(Route)


def read_turn(session: str) -> None:
    with log.Contained("second reader"):
        if question := _question(session):
            _ask(question)


def serve(payload: dict[str, Any]) -> dict[str, Any]:
    """First it gives a `question`. Then it takes that, with `text` and `tokens` or an `error`."""
    session = string(payload.get("session"))
    files.remove(string(payload.get("signal")))
    if "question" in payload:
        answer = Answer(text=string(payload.get("text")), tokens=number(payload.get("tokens")))
        cause = excerpt(string(payload.get("error")), LONGEST_CAUSE)
        _deliver(Question.load(mapping(payload["question"])), answer, cause)
    elif question := _question(session):
        if not model_command():
            return {"question": question}
        _ask(question)
    if not payload.get("shows"):
        return {}
    with Snapshot(session) as held:
        if not held.locked or not held.exists():
            return {}
        current = held.load()
        text = said.unsaid(current)
        held.save(current)
    return {"say": text}


def _question(session: str) -> Question | None:
    due = notes.take_due(session)
    settings = load(string(due.get("project")))[0].review if due else None
    if settings is None or not settings.enabled:
        return None
    noted = {name: due.pop(name, []) for name in ("reached", "loaded")}
    question = Question.load(due).replace(session=session)
    if (
        log.reviews_since(time.time() - SECONDS_PER_DAY, only_live=True)[0]
        >= settings.calls_per_day
    ):
        _deliver(question, Answer(), f"it has made its {settings.calls_per_day} `calls_per_day`")
        return None
    log.review(calls=1, tokens=0)
    question.model = settings.model or host_named(question.host).small_model
    use_env_files_of(question.project)
    question.prompt = brief.of(question.turn, written_rules(question.host, question.project, noted))
    return question


def _ask(question: Question) -> None:
    try:
        model = models.chosen(question.host, question.route or models.route_in({}), question.model)
        answer, cause = model.ask(question.prompt, PATIENCE), ""
    except NoAnswer as error:
        answer, cause = Answer(), str(error)
    _deliver(question, answer, cause)


def _deliver(question: Question, answer: Answer, cause: str) -> None:
    """Into the session's state, from where the next hook that can show it does."""
    settings, _ = load(question.project)
    found = []
    if not cause:
        log.review(calls=0, tokens=answer.tokens or len(question.prompt) // CHARACTERS_PER_TOKEN)
        try:
            found = opinions.in_answer(answer.text, question.prompt, question.turn, settings)
        except NoAnswer as error:
            cause = str(error)
    for _ in range(20 if found or cause else 0):
        with Snapshot(question.session) as held:
            if held.locked and held.exists():
                session = held.load()
                log.findings(session, said.note(session, found, time.time()))
                if cause:
                    said.note_trouble(session, cause)
                held.save(session)
            if held.locked:
                return
