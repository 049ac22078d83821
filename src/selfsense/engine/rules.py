"""The table of rules. A rule's module is imported only when an event that it listens to arrives."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.records import Report, Severity

RANK = {"low": 1, "medium": 2, "high": 3}

# (rule id, the module whose `check` is its source, the events after which that is asked)
RULES = (
    ("context-fatigue", "states.context_fatigue", ("Usage", "Compaction")),
    ("attention-drift", "states.attention_drift", ("Calls", "Prompt")),
    ("memory-debt", "states.memory_debt", ("Calls", "Prompt", "Reply")),
    ("memory-debt", "states.dead_end", ("Calls",)),
    ("confidence-erosion", "states.confidence_erosion", ("Calls",)),
    ("context-fragmentation", "states.context_fragmentation", ("Calls", "Prompt")),
    ("skill-staleness", "states.skill_staleness", ("Calls",)),
    ("goal-proximity", "senses.goal_proximity", ("Reply",)),
    ("confidence-topography", "senses.confidence_topography", ("Reply",)),
    ("confidence-topography", "senses.critical_action", ("Intent", "Reply")),
    ("drift-detection", "senses.drift_detection", ("Reply",)),
    ("capability-boundary", "senses.capability_boundary", ("Reply",)),
    ("session-quality", "senses.session_quality", ("Reply",)),
)
TITLES = {rule: rule.replace("-", " ").title() for rule, _, _ in RULES}
STATES = {rule: TITLES[rule] for rule, source, _ in RULES if source.startswith("states.")}
SENSES = {rule: title for rule, title in TITLES.items() if rule not in STATES}


def is_on(rule: str, settings: Settings) -> bool:
    block = settings.states if rule in STATES else settings.senses
    return block.enabled and getattr(block, rule.replace("-", "_"))


def report(
    key: object, severity: Severity, signal: str, impact: str, action: str, to_model: str = "", to_person: str = ""
) -> Report:
    return {
        "key": str(key),
        "severity": severity,
        "signal": signal,
        "impact": impact,
        "action": action,
        "to_model": to_model,
        "to_person": to_person,
    }
