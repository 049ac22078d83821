"""The second reader on recorded sessions: first the briefs are asked about, and then replayed."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from selfsense.config.schema import Settings
from selfsense.model.finding import Finding
from selfsense.review import brief, opinions
from selfsense.review.model import Model, list_in
from selfsense.review.notebook import TurnNotes
from selfsense.store import answers, log
from selfsense.views.last_turn import PATIENCE
from selfsense.views.replay import Replay


@dataclass
class Reviews:
    model: Model
    settings: Settings

    def unanswered(self, run: Replay) -> Iterator[bytes]:
        """The briefs of its turns, packed, since there may be very many."""
        wanted: list[bytes] = []

        def note(turn: TurnNotes) -> list[Finding]:
            prompt = brief.of(turn, [])
            if not answers.recall(self._question(prompt)):
                wanted.append(zlib.compress(prompt.encode(errors="replace")))
            return []

        run.reader = note
        for _ in run.steps():
            pass
        yield from wanted

    def ask(self, packed: bytes) -> None:
        """Each answer is kept as it comes, so that Ctrl-C loses none. Raises NoAnswer."""
        prompt = zlib.decompress(packed).decode()
        answer = self.model.ask(prompt, PATIENCE)
        log.review(calls=1, tokens=answer.tokens, is_live=False)
        list_in(answer.text, "findings")
        answers.keep(self._question(prompt), answer.text)

    def found_in(self, turn: TurnNotes) -> list[Finding]:
        prompt = brief.of(turn, [])
        answer = answers.recall(self._question(prompt))
        return opinions.in_answer(answer, prompt, turn, self.settings) if answer else []

    def _question(self, prompt: str) -> str:
        return f"{self.model.words}\n{prompt}"
