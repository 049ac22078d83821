"""What the latest replies have stated."""

from __future__ import annotations

from selfsense.base.record import Record, list_of
from selfsense.base.secrets.masking import excerpt
from selfsense.facts.known import CheckState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Claim(Record):
    """A sentence of the last reply, and the ground that it stands on."""

    UNSTORED = ("sentence",)

    sentence: str = ""  # unmasked, for the hook that saw it
    text: str = ""
    zone: str = ""
    score: float = 0.0
    why: str = ""

    def stored(self) -> dict[str, Any]:
        """It is masked only now, since a replay stores none."""
        return super().stored() | {"text": self.text or excerpt(self.sentence, 140)}


class Statement(Record):
    """A plain statement of fact, kept so that its reversal can be seen."""

    text: str = ""
    terms: list[int] = []
    negated: bool = False
    figures: list[int] = []
    changes: int = 0  # how many changes had been made when it was said


class Replies(CheckState):
    NAME = "replies"
    claims: list[Claim] = list_of(Claim)
    statements: list[Statement] = list_of(Statement)
    conflict: str = ""  # what the last reply contradicts
