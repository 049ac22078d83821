"""Reading a live turn, away from the hooks: by a child of the host's, or by the host itself."""

from __future__ import annotations

import time
from typing import Any

from selfsense.base import files
from selfsense.base.masking import excerpt
from selfsense.base.record import Record, mapping, number, optional, string
from selfsense.base.system import DAY
from selfsense.config.settings import load, model_command
from selfsense.engine import log, opinions
from selfsense.engine.firing import Route
from selfsense.engine.snapshots import Snapshot
from selfsense.hosts import models
from selfsense.hosts.models import CHARACTERS_PER_TOKEN, LONGEST_CAUSE, PATIENCE, Answer, NoAnswer
from selfsense.hosts.table import host_named
from selfsense.ledger.reading import Reading
from selfsense.review import brief
from selfsense.review.answer import in_answer
from selfsense.review.handing_over import read_notes, unread_turns
from selfsense.review.notebook import TurnNotes
from selfsense.workspace.documents import use_env_files_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from selfsense.engine.session import Session


class Question(Record):
    """A host that lends its model gets this, and gives it back with the answer."""

    session: str = ""
    host: str = ""
    project: str = ""
    turn: TurnNotes = TurnNotes()
    route: Route | None = optional(Route)
    rules: dict[str, list[str]] = {}  # the instruction files that are in force
    order: int = 0  # the ledger's, if the turn is still going on
    path: str = ""  # of the file in which the turn waits
    prompt: str = ""
    model: str = ""

    def prepared(self) -> Question:
        use_env_files_of(self.project)
        written = brief.written_rules(self.host, self.project, self.rules)
        model = load(self.project)[0].review.model or host_named(self.host).small_model
        return self.replace(prompt=brief.of(self.turn, written), model=model)


def ask(question: Question, is_live: bool) -> Reading:
    """Raises NoAnswer. What is found is kept in the session."""
    model = models.chosen(question.host, question.route or models.route_in({}), question.model)
    log.review(calls=1, tokens=0, is_live=is_live)
    return _deliver(question, model.ask(question.prompt, PATIENCE), is_live)


def read_turn(path: str) -> None:
    """The lock shows `receipt --review` that this turn is being read."""
    with log.Contained("second reader"), files.Lock(f"{path}.lock") as is_ours:
        if is_ours is not False and (question := _question_in(path)):
            _or_name_the_trouble(question, lambda: ask(question, is_live=True))
    if is_ours is not False:
        files.remove(f"{path}.lock")


def serve(payload: dict[str, Any]) -> dict[str, Any]:
    """First it gives a `question`. Then it takes that, with `text` and `tokens` or an `error`."""
    session = string(payload.get("session"))
    files.remove(string(payload.get("signal")))
    if "question" in payload:
        question = Question.load(mapping(payload["question"]))
        _or_name_the_trouble(question, lambda: _deliver(question, _answer_in(payload), True))
    elif (waiting := unread_turns(session)) and model_command():
        read_turn(waiting[-1])
    elif waiting and (due := _question_in(waiting[-1])):
        log.review(calls=1, tokens=0)
        return {"question": due}
    said: list[str] = []
    if payload.get("shows"):
        _change(session, lambda current: said.append(opinions.unsaid(current)))
    return {"say": said[0]} if said else {}


def _answer_in(payload: dict[str, Any]) -> Answer:
    if cause := excerpt(string(payload.get("error")), LONGEST_CAUSE):
        raise NoAnswer(cause)
    return Answer(text=string(payload.get("text")), tokens=number(payload.get("tokens")))


def _question_in(path: str) -> Question | None:
    """None if there is no such turn, the reader is off, or the day's calls are used up."""
    question = Question.load(read_notes(path)).replace(path=path)
    settings = load(question.project)[0].review
    if not question.session or not settings.enabled:
        return None
    if log.reviews_since(time.time() - DAY, only_live=True)[0] >= settings.calls_per_day:
        cause = f"it has made its {settings.calls_per_day} `calls_per_day`"
        _change(question.session, lambda session: opinions.note_trouble(session, cause))
        return None
    return question.prepared()


def _or_name_the_trouble(question: Question, read: Callable[[], Reading]) -> None:
    try:
        read()
    except NoAnswer as error:
        cause = str(error)
        _change(question.session, lambda session: opinions.note_trouble(session, cause))


def _deliver(question: Question, answer: Answer, is_live: bool) -> Reading:
    """Into the session's state, from where the next hook that can pass it on does."""
    tokens = answer.tokens or len(question.prompt) // CHARACTERS_PER_TOKEN
    log.review(calls=0, tokens=tokens, is_live=is_live)
    turn = question.turn
    reading = in_answer(answer.text, question.prompt, turn, load(question.project)[0])

    def keep(session: Session) -> None:
        if turn.is_midway:
            opinions.note_steer(session, reading, question.order, turn.files_quoted_in(reading))
        else:
            log.findings(session, opinions.note(session, reading, turn.key, time.time()))

    if not _change(question.session, keep):
        raise NoAnswer("the session was too busy to take the answer")
    if not turn.is_midway:
        files.remove(question.path)
    return reading


def _change(identity: str, change: Callable[[Session], None]) -> bool:
    for _ in range(20):
        with Snapshot(identity) as held:
            if held.locked and held.exists():
                change(session := held.load())
                held.save(session)
            if held.locked:
                return True
    return False
