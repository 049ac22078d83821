"""The second reader on recorded sessions: first the briefs are asked about, and then replayed."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Union

from selfsense.config.schema import Settings
from selfsense.engine import log
from selfsense.hosts import models
from selfsense.hosts.table import host_named
from selfsense.ledger.finding import Finding
from selfsense.review import brief, opinions
from selfsense.review.model import PATIENCE, Model, NoAnswer, list_in
from selfsense.review.notebook import TurnNotes
from selfsense.store import answers
from selfsense.views.replay import Reader, Replay

# A brief, packed since there may be very many; and the model for it, or why there is none.
Wanted = tuple[Union[Model, str], bytes]


@dataclass
class Reviews:
    settings: Settings

    def unanswered(self, run: Replay) -> Iterator[Wanted]:
        wanted: list[Wanted] = []
        model = cache(lambda: self._model_for(run))

        def note(turn: TurnNotes) -> list[Finding]:
            prompt = brief.of(turn, [])
            if not answers.recall(_question(model(), prompt)):
                wanted.append((model(), zlib.compress(prompt.encode(errors="replace"))))
            return []

        run.reader = note
        for _ in run.steps():
            pass
        yield from wanted

    def reader_for(self, run: Replay) -> Reader:
        model = cache(lambda: self._model_for(run))

        def found_in(turn: TurnNotes) -> list[Finding]:
            prompt = brief.of(turn, [])
            answer = answers.recall(_question(model(), prompt))
            return opinions.in_answer(answer, prompt, turn, self.settings) if answer else []

        return found_in

    def _model_for(self, run: Replay) -> Model | str:
        host, path = run.transcript.host, run.transcript.path
        route = host_named(host).transcripts().route(path) if path.is_file() else None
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
    list_in(answer.text, "findings")
    answers.keep(_question(model, prompt), answer.text)


def _question(model: Model | str, prompt: str) -> str:
    return f"{model.words if isinstance(model, Model) else model}\n{prompt}"
