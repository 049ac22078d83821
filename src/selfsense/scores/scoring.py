"""Scoring a reply by all five senses. The quiet checks judge from what that leaves behind."""

from __future__ import annotations

from selfsense.config.switches import is_on
from selfsense.scores import (
    capability_boundary,
    confidence_topography,
    drift_detection,
    goal_proximity,
    session_quality,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.model.events import Reply

# In the order of need: each may use the scores before it.
SCORERS = (
    ("gpr", "goal-proximity", goal_proximity.score),
    ("ct", "confidence-topography", confidence_topography.score),
    ("cbs", "capability-boundary", capability_boundary.score),
    ("sqp", "session-quality", session_quality.score),
    ("dd", "drift-detection", drift_detection.score),
)


def score_reply(facts: Facts, reply: Reply, settings: Settings) -> None:
    for name, rule, scorer in SCORERS:
        score = scorer(facts, reply, settings) if is_on(rule, settings) else None
        if score is not None:
            score = round(min(1.0, max(0.0, score)), 2)
        facts.turn.scores[name] = score
