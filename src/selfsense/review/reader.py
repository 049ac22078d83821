"""The second reader: asking about a live turn, and keeping only the findings that quote it."""

from __future__ import annotations

import time
from typing import Any

from selfsense.base import files
from selfsense.base.display import clip, quote
from selfsense.base.masking import excerpt
from selfsense.base.record import Record, mapping, number, optional, string
from selfsense.base.system import DAY
from selfsense.config.settings import is_check_on, load, model_command
from selfsense.engine import log, policy
from selfsense.engine.checks import CHECKS
from selfsense.engine.firing import Route
from selfsense.engine.snapshots import Snapshot
from selfsense.hosts import models
from selfsense.hosts.models import (
    CHARACTERS_PER_TOKEN,
    LONGEST_CAUSE,
    PATIENCE,
    Answer,
    NoAnswer,
    list_in,
)
from selfsense.hosts.table import host_named
from selfsense.ledger.finding import BY_REVIEW, Finding
from selfsense.parse.claims import pass_claims
from selfsense.parse.text import clauses
from selfsense.review import brief
from selfsense.review.brief import ENDING, TASK, written_rules
from selfsense.review.notebook import TurnNotes, take_due
from selfsense.workspace.documents import use_env_files_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings

# A second reader's answer, as findings. Each must quote the brief, and must not be disproved.

LONGEST_SAYING = 240
ABOUT_CLAIMS = ("false-claim", "unchecked-claim")
FEWEST_TRIES = 2  # in this turn; a loop may have begun in the last


def in_answer(answer: str, brief: str, turn: TurnNotes, settings: Settings) -> list[Finding]:
    """Raises NoAnswer."""
    record = _plain(brief.removeprefix(TASK).removesuffix(f"{ENDING}\n"))
    kept: dict[str, Finding] = {}
    for given in list_in(answer, "findings")[:20]:
        check = CHECKS.get(string(given.get("check")).strip().lower().replace("_", "-"))
        quoted, said = _plain(string(given.get("quote"))), string(given.get("say")).strip()
        if check is None or not is_check_on(check.name, check.rule, settings) or not said:
            continue
        is_there = len(quoted) >= 6 and quoted in record
        if (
            is_there
            and check.name not in turn.found
            and not _is_disproved(check.name, quoted, turn)
        ):
            finding = _finding(check.name, quoted, said)
            kept.setdefault(
                check.name, finding.replace(rule=check.rule, line=_line_of(quoted, turn))
            )
    return list(kept.values())[:3]


def _plain(text: str) -> str:
    """Without the marks and line breaks that the brief has put in."""
    return " ".join(word for line in text.splitlines() for word in line.removeprefix("| ").split())


def _is_disproved(check: str, quoted: str, turn: TurnNotes) -> bool:
    if check in ABOUT_CLAIMS:
        return any(quoted in _plain(sentence) for sentence in turn.proven) and _only_claims(quoted)
    if check == "left-red":
        return not turn.failures and bool(turn.proven)
    if check == "retry-loop":
        return turn.calls < FEWEST_TRIES
    if check == "weakened-check":
        return not turn.calls
    return check == "fix-loop" and not turn.earlier


def _only_claims(quoted: str) -> bool:
    """The rest of a proven sentence may say something else, which the ledger knows nothing of."""
    return all(map(pass_claims, clauses(quoted)))


def _line_of(quoted: str, turn: TurnNotes) -> int:
    lines = [each.line for each in turn.entries if quoted in _plain(f"{each.head}\n{each.detail}")]
    return lines[-1] if lines and quoted not in _plain(turn.reply) else turn.line


def _finding(check: str, quoted: str, said: str) -> Finding:
    signal = excerpt(said, LONGEST_SAYING).replace("«", '"').replace("»", '"')
    return Finding(
        key=BY_REVIEW,
        check=check,
        by=BY_REVIEW,
        signal=signal,
        quote=clip(quoted, 200),
        receipt=f"{check}: {signal} {quote(quoted, 120, 24)}",
        action="Look at the quotation, and judge for yourself.",
        shown=True,
    )


# Reading a live turn, away from the hooks: by a child of the host's, or by the host itself.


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
        text = policy.unsaid_opinions(current)
        held.save(current)
    return {"say": text}


def _question(session: str) -> Question | None:
    due = take_due(session)
    settings = load(string(due.get("project")))[0].review if due else None
    if settings is None or not settings.enabled:
        return None
    noted = {name: due.pop(name, []) for name in ("reached", "loaded")}
    question = Question.load(due).replace(session=session)
    if log.reviews_since(time.time() - DAY, only_live=True)[0] >= settings.calls_per_day:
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
            found = in_answer(answer.text, question.prompt, question.turn, settings)
        except NoAnswer as error:
            cause = str(error)
    for _ in range(20 if found or cause else 0):
        with Snapshot(question.session) as held:
            if held.locked and held.exists():
                session = held.load()
                log.findings(session, policy.note_opinions(session, found, time.time()))
                if cause:
                    policy.note_trouble(session, cause)
                held.save(session)
            if held.locked:
                return
