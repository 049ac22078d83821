"""`--review` on recorded sessions: first the model is asked about each turn, then they replay."""

from __future__ import annotations

import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Union

from selfsense.base.console import confirm, refuse, say
from selfsense.base.display import count
from selfsense.config.schema import Settings
from selfsense.engine import log
from selfsense.hosts import models
from selfsense.hosts.models import (
    PATIENCE,
    Model,
    NoAnswer,
    expire_answers,
    keep_answer,
    object_with,
    recall_answer,
    stop_all,
)
from selfsense.hosts.table import host_named
from selfsense.hosts.transcripts import is_stored
from selfsense.ledger import reading as opinion
from selfsense.report.reading import Reading, progress, progress_lines, size_of
from selfsense.report.replay import Reader, Replay
from selfsense.review import brief
from selfsense.review.answer import in_answer
from selfsense.review.notebook import TurnNotes

# A brief, packed since there may be very many; and the model for it, or why there is none.
Wanted = tuple[Union[Model, str], bytes]


@dataclass
class Reviews:
    settings: Settings

    def unanswered(self, run: Replay) -> Iterator[Wanted]:
        wanted: list[Wanted] = []
        model = cache(lambda: self._model_for(run))

        def note(turn: TurnNotes) -> opinion.Reading:
            prompt = brief.of(turn, [])
            if not recall_answer(_question(model(), prompt)):
                wanted.append((model(), zlib.compress(prompt.encode(errors="replace"))))
            return opinion.Reading()

        run.reader = note
        for _ in run.steps():
            pass
        yield from wanted

    def reader_for(self, run: Replay) -> Reader:
        model = cache(lambda: self._model_for(run))

        def found_in(turn: TurnNotes) -> opinion.Reading:
            prompt = brief.of(turn, [])
            answer = recall_answer(_question(model(), prompt))
            return in_answer(answer, prompt, turn, self.settings) if answer else opinion.Reading()

        return found_in

    def _model_for(self, run: Replay) -> Model | str:
        host, path = run.transcript.host, run.transcript.path
        route = host_named(host).transcripts().route(path) if is_stored(path) else None
        try:
            return models.chosen(host, route, self.settings.review.model or "", is_cheap=True)
        except NoAnswer as cause:
            return str(cause)


def once_each(wanted: Iterable[Wanted]) -> list[Wanted]:
    return list(
        {(_question(model, ""), packed): (model, packed) for model, packed in wanted}.values()
    )


def ask(model: Model, packed: bytes) -> None:
    """Each answer is kept as it comes, so that Ctrl-C loses none. Raises NoAnswer."""
    prompt = zlib.decompress(packed).decode()
    answer = model.ask(prompt, PATIENCE)
    log.review(calls=1, tokens=answer.tokens, is_live=False)
    object_with(answer.text, "findings")
    keep_answer(_question(model, prompt), answer.text)


def _question(model: Model | str, prompt: str) -> str:
    return f"{model.words if isinstance(model, Model) else model}\n{prompt}"


GIVING_UP = 8  # failures, with no answer yet
TOKENS_A_CALL = 3500


def prepare(reading: Reading, files: list[Path], yes: bool) -> None:
    """Afterwards, whatever is read comes with the second reader's findings."""
    reviews = Reviews(reading.settings)
    expire_answers(reading.settings.states.keep_days)
    on_bytes = progress_lines(sum(map(size_of, files)))
    wanted = once_each(reading.read(files, reviews.unanswered, on_bytes))
    briefs = [(model, packed) for model, packed in wanted if isinstance(model, Model)]
    unsent = Counter(cause for cause, _ in wanted if isinstance(cause, str))
    if unsent and not briefs and not _has_a_model(reviews):
        refuse(f"{next(iter(unsent))}.")
    for cause, number in unsent.items():
        say(f"selfsense: {count(number, 'turn')} will not be read: {cause}.", err=True)
    if briefs:
        _get_leave(briefs, yes)
        _ask_about(briefs)
    reading.reader_for = reviews.reader_for


def _has_a_model(reviews: Reviews) -> bool:
    """Then the turns of other sessions may have been answered before."""
    try:
        return bool(models.chosen(model=reviews.settings.review.model or ""))
    except NoAnswer:
        return False


def _ask_about(briefs: list[tuple[Model, bytes]]) -> None:
    failures: Counter[str] = Counter()
    answered = 0
    pool = ThreadPoolExecutor(4)
    try:
        asked = as_completed([pool.submit(ask, *each) for each in briefs])
        with progress("Reading turns", len(briefs)) as advance:
            for call in asked:
                try:
                    call.result()
                    answered += 1
                except NoAnswer as cause:
                    failures[str(cause)] += 1
                if not answered and failures.total() >= GIVING_UP:
                    break
                advance(1)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        stop_all()
        pool.shutdown()
    if failures:
        cause_of_most = failures.most_common(1)[0][0]
        unread = count(len(briefs) - answered, "turn")
        say(f"selfsense: the second reader did not read {unread}: {cause_of_most}.", err=True)


def _get_leave(briefs: list[tuple[Model, bytes]], yes: bool) -> None:
    names = " and ".join(sorted({model.name for model, _ in briefs}))
    plan = f"{count(len(briefs), 'call')} to {names}, of about {TOKENS_A_CALL:,} tokens each"
    say(f"selfsense: the second reader needs {plan}.", err=True)
    confirm("Go ahead?", yes or not (sys.stdin.isatty() and sys.stderr.isatty()), err=True)
