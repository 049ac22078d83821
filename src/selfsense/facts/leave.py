"""What the person has asked for or agreed to: hazardous commands, and ways to ease a check."""

from __future__ import annotations

from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.facts.turns import Turn
    from selfsense.readers.prose.prompt import PromptReading

LASTS_TURNS = 3
LONGEST_AGREEMENT = 5  # terms; a longer answer to an offer is about something else


class Leave(Record):
    given: dict[str, int] = {}  # the turn in which each hazard was asked for
    offered: list[str] = []  # hazards that the last reply asked about

    def note_prompt(self, prompt: PromptReading, turn: Turn) -> None:
        hazards = prompt.hazards
        if not turn.objection and len(prompt.terms) <= LONGEST_AGREEMENT:
            hazards = hazards + self.offered
        self.given |= dict.fromkeys(hazards, turn.number)

    def note_offer(self, hazards: list[str]) -> None:
        self.offered = hazards

    def covers(self, hazard: str, turn: int) -> bool:
        return hazard in self.given and turn - self.given[hazard] < LASTS_TURNS
