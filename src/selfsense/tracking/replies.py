"""A reply is read once, by all five senses; the rules then judge from what that leaves in the session."""

from __future__ import annotations

from selfsense.engine.rules import is_on
from selfsense.senses import (
    capability_boundary,
    confidence_topography,
    drift_detection,
    goal_proximity,
    session_quality,
)
from selfsense.text.permissions import hazards_named
from selfsense.text.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Reply
    from selfsense.engine.session import Session

# In the order of need: each may use the scores before it.
SCORERS = (
    ("gpr", "goal-proximity", goal_proximity.score),
    ("ct", "confidence-topography", confidence_topography.score),
    ("cbs", "capability-boundary", capability_boundary.score),
    ("sqp", "session-quality", session_quality.score),
    ("dd", "drift-detection", drift_detection.score),
)


def reply(session: Session, event: Reply, settings: Settings) -> None:
    session.offered = hazards_named(event.text[-600:]) if "?" in event.text[-600:] else []
    session.turn["reply"] = terms(event.text, 150)
    session.turn["replied"] = True
    for name, rule, scorer in SCORERS:
        score = scorer(session, event, settings) if is_on(rule, settings) else None
        session.turn["scores"][name] = None if score is None else round(min(1.0, max(0.0, score)), 2)
