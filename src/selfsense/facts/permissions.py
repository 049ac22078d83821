"""What the person has asked for or agreed to: hazardous commands, and ways to ease a check."""

from __future__ import annotations

from selfsense.base.lists import drop_oldest
from selfsense.base.record import Record
from selfsense.readers.terms import share, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.facts.prompt import PromptReading
    from selfsense.facts.turns import Turn

LONGEST_AGREEMENT = 5  # terms; a longer answer to an offer is about something else


class Permissions(Record):
    UNSTORED = ("prescribed",)

    given: dict[str, int] = {}  # the turn for which each was given
    prescribed: list[str] = []  # by an instruction; it is found before a hazardous call
    offered: list[str] = []  # what the last reply asked about
    question: str = ""  # in its own words
    options: dict[str, str] = {}  # that it numbered

    def note_prompt(self, prompt: PromptReading, turn: Turn) -> None:
        # A permission is for one request. "Go on" and "try again" belong to the request before.
        carried = self.current(turn.number - 1) if prompt.is_assent else []
        self.given = {}
        self.give(carried + prompt.hazards, turn.number)
        if prompt.typed.strip(" .)") in self.options:
            from selfsense.readers.prose.permissions import offered_in

            self.give(offered_in(self.agreed_to(prompt, turn)), turn.number)
        elif self.is_agreement(prompt, turn):
            self.give(self.offered, turn.number)

    def is_agreement(self, prompt: PromptReading, turn: Turn) -> bool:
        """A yes, or the question's own words. Another short request is none."""
        if len(prompt.terms) > LONGEST_AGREEMENT or turn.objection or prompt.declines:
            return False
        return prompt.says_yes or share(prompt.terms, terms(self.question)) == 1

    def agreed_to(self, prompt: PromptReading, turn: Turn) -> str:
        if not self.is_agreement(prompt, turn):
            return ""
        return self.options.get(prompt.typed.strip(" .)"), self.question)

    def give(self, hazards: list[str], turn: int) -> None:
        self.given |= dict.fromkeys(hazards, turn)
        drop_oldest(self.given, 100)

    def current(self, turn: int) -> list[str]:
        return [hazard for hazard, given_for in self.given.items() if given_for == turn]

    def covers(self, hazard: str, turn: int) -> bool:
        return self.given.get(hazard) == turn

    def covers_any(self, permissions: list[str], turn: int) -> bool:
        return any(self.covers(each, turn) for each in permissions)
