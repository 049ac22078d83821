"""The overall index of the five senses, and the names of its levels."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.facts.turns import Scores

WEIGHTS = {"gpr": 0.20, "ct": 0.20, "dd": 0.15, "cbs": 0.25, "sqp": 0.20}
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
    return round(total / sum(WEIGHTS[name] for name in known), 2)


def status(index: float | None) -> str | None:
    if index is None:
        return None
    return next(name for floor, name in STATUSES if index >= floor)


def zone(score: float) -> str:
    return next(name for floor, name in ZONES if score >= floor)
