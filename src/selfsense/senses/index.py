"""The overall index of the five senses, and the names of its levels."""

from __future__ import annotations

from selfsense.base.masking import excerpt
from selfsense.base.record import Record, list_of
from selfsense.ledger.facts import CheckState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.ledger.turns import Scores


WEIGHTS = {"gpr": 0.20, "ct": 0.20, "dd": 0.15, "cbs": 0.25, "sqp": 0.20}
ABOVE_THE_GOAL = 0.3  # the most by which the index may exceed Goal Proximity
STATUSES = ((0.8, "HEALTHY"), (0.6, "CAUTION"), (0.4, "WARNING"), (0.0, "CRITICAL"))
ZONES = (
    (0.9, "Bedrock"),
    (0.7, "Firm Ground"),
    (0.5, "Soft Ground"),
    (0.3, "Thin Ice"),
    (0.0, "Open Water"),
)
NAMES = {
    "gpr": "Goal Proximity Radar",
    "ct": "Confidence Topography",
    "dd": "Drift Detection",
    "cbs": "Capability Boundary",
    "sqp": "Session Quality Pulse",
}


def overall(scores: Scores) -> float | None:
    known = {name: score for name, score in scores.items() if score is not None}
    if not known:
        return None
    total = sum(WEIGHTS[name] * score for name, score in known.items())
    mean = total / sum(WEIGHTS[name] for name in known)
    # The wrong thing is no better for being built well.
    return round(min(mean, known.get("gpr", 1) + ABOVE_THE_GOAL), 2)


def status(index: float | None) -> str | None:
    if index is None:
        return None
    return next(name for floor, name in STATUSES if index >= floor)


def zone(score: float) -> str:
    return next(name for floor, name in ZONES if score >= floor)


# What the latest replies have stated.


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
