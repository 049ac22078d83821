"""The overall index of the five senses."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.records import Scores
    from selfsense.engine.session import Session

WEIGHTS = {"gpr": 0.20, "ct": 0.20, "dd": 0.15, "cbs": 0.25, "sqp": 0.20}
STATUSES = ((0.8, "HEALTHY"), (0.6, "CAUTION"), (0.4, "WARNING"), (0.0, "CRITICAL"))
ZONES = ((0.9, "Bedrock"), (0.7, "Firm Ground"), (0.5, "Soft Ground"), (0.3, "Thin Ice"), (0.0, "Open Water"))
NAMES = {
    "gpr": "Goal Proximity Radar",
    "ct": "Confidence Topography",
    "dd": "Drift Detection",
    "cbs": "Capability Boundary",
    "sqp": "Session Quality Pulse",
}


def latest_scores(session: Session) -> Scores:
    return (session.scored_turns() or [session.turn])[-1]["scores"]


def overall(scores: Scores) -> float | None:
    known = [(WEIGHTS[name], score) for name, score in scores.items() if score is not None]
    return round(sum(w * score for w, score in known) / sum(w for w, _ in known), 2) if known else None


def status(index: float | None) -> str | None:
    return None if index is None else next(name for floor, name in STATUSES if index >= floor)
