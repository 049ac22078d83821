"""What the person has asked for or agreed to: hazardous commands, and ways to ease a check."""

from __future__ import annotations

from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.facts.turns import Turn
    from selfsense.readers.prose.prompt import PromptReading

LONGEST_AGREEMENT = 5  # terms; a longer answer to an offer is about something else


class Leave(Record):
    given: dict[str, int] = {}  # the turn for which each was given
    offered: list[str] = []  # what the last reply asked about
    question: str = ""  # in its own words
    options: dict[str, str] = {}  # that it numbered

    def note_prompt(self, prompt: PromptReading, turn: Turn) -> None:
        # Leave is for one request. "Go on" and "try again" belong to the request before.
        if prompt.is_assent:
            self.give(self.current(turn.number - 1), turn.number)
        if self.is_agreement(prompt, turn):
            self.give(self.offered, turn.number)
        self.give(prompt.hazards, turn.number)

    def is_agreement(self, prompt: PromptReading, turn: Turn) -> bool:
        return len(prompt.terms) <= LONGEST_AGREEMENT and not turn.objection and not prompt.declines

    def agreed_to(self, prompt: PromptReading, turn: Turn) -> str:
        if not self.is_agreement(prompt, turn):
            return ""
        return self.options.get(prompt.typed.strip(" .)"), self.question)

    def give(self, hazards: list[str], turn: int) -> None:
        self.given |= dict.fromkeys(hazards, turn)

    def note_offer(self, hazards: list[str], question: str, options: dict[str, str]) -> None:
        self.offered = hazards
        self.question = question
        self.options = options

    def current(self, turn: int) -> list[str]:
        return [hazard for hazard, given_for in self.given.items() if given_for == turn]

    def covers(self, hazard: str, turn: int) -> bool:
        return self.given.get(hazard) == turn
