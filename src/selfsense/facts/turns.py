"""The current turn and the last few. A turn runs from one of the person's prompts to the next."""

from __future__ import annotations

from selfsense.base.lists import appended
from selfsense.base.record import Record, list_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Scores = dict[str, float | None]

SCORE_NAMES = ("gpr", "ct", "dd", "cbs", "sqp")
MOST_TURNS = 10
REPLIES_KEPT = 4  # older turns keep their scores, but not their replies' terms


class Turn(Record):
    number: int = 0
    topic: Literal["first", "same", "new"] = "same"
    pinned: list[str] = []
    asking: bool = False  # the prompt is neither assent nor a sign-off
    objection: bool = False
    reports_a_fault: bool = False
    revises: bool = False  # the prompt asks for a change to what the last reply gave
    wants_retries: bool = False  # as many as it takes
    interrupted: bool = False
    tokens: int = 0  # in context when it began
    calls: int = 0
    failures: int = 0
    edits: int = 0
    replied: bool = False
    reply: list[int] = []  # its terms
    stage: str = "Opening"
    quality: float | None = None
    axes: Scores = {}
    scores: Scores = dict.fromkeys(SCORE_NAMES)

    def is_under(self, proximity: float) -> bool:
        """Whether it is known to be further from the goal than that."""
        return self.scores["gpr"] is not None and self.scores["gpr"] < proximity


class Turns(Record):
    current: Turn = Turn()
    earlier: list[Turn] = list_of(Turn)
    housekeeping: bool = False  # what is going on is a heartbeat, or a command of ours

    def begin(self, tokens: int) -> None:
        if self.current.number:
            self.earlier = appended(self.earlier, self.current, MOST_TURNS)
            for old in self.earlier[:-REPLIES_KEPT]:
                old.reply = []
        self.current = Turn(number=self.current.number + 1, tokens=tokens)
        self.housekeeping = False

    def replied(self) -> list[Turn]:
        """The turns that have had a reply, oldest first."""
        return [turn for turn in (*self.earlier, self.current) if turn.replied]

    def last_replied(self) -> Turn:
        return (self.replied() or [self.current])[-1]

    def previous(self) -> Turn:
        return (self.earlier or [self.current])[-1]
