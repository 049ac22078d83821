"""The one table of checks. A hook imports only those that listen to its event."""

from __future__ import annotations

import sys

from selfsense.config.settings import key_of
from selfsense.ledger.events import (
    Calls,
    Compaction,
    Delegated,
    Event,
    Intent,
    Look,
    Prompt,
    Reply,
    Usage,
)
from selfsense.ledger.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.config.schema import Settings
    from selfsense.ledger.facts import Facts


class Check:
    """Its module has a function of its name, which says how things stand after an event.

    If its findings can fail `selfsense receipt`, the module also has `still_holds`.
    """

    def __init__(
        self, name: str, rule: str, module: str, events: tuple[type[Event], ...], keys: str = ""
    ) -> None:
        self.name = name  # what people see, snooze and switch off
        self.rule = rule  # the state or sense that it is filed under
        self.module = f"selfsense.{module}"
        self.events = events
        self.keys = keys.split()  # the settings that tune it

    def ask(self, facts: Facts, event: Event, settings: Settings) -> list[Finding]:
        found = self._function(key_of(self.name))(facts, event, settings) or []
        return found if isinstance(found, list) else [found]

    def still_holds(self, finding: Finding, facts: Facts) -> bool:
        return bool(self._function("still_holds")(finding, facts))

    def description(self) -> str:
        return str(self._function(key_of(self.name)).__doc__)

    def _function(self, name: str) -> Any:
        return getattr(
            sys.modules.get(self.module) or __import__(self.module, fromlist=[name]), name
        )


ROWS = (
    Check(
        "context",
        "context-fatigue",
        "states.context_fatigue",
        (Usage, Compaction),
        "context_window fatigue_low fatigue_medium fatigue_high",
    ),
    Check(
        "off-goal",
        "goal-proximity",
        "senses.goal_proximity",
        (Reply,),
        "goal_low goal_lost",
    ),
    Check("unfinished", "goal-proximity", "senses.goal_proximity", (Reply,)),
    Check("false-claim", "confidence-topography", "senses.false_claim", (Reply,)),
    Check("left-red", "confidence-topography", "senses.confidence_topography", (Reply,)),
    Check("weakened-check", "confidence-topography", "senses.weakened_check", (Reply,)),
    Check("fix-loop", "drift-detection", "senses.fix_loop", (Prompt, Reply), "fault_reports"),
    Check("unchecked-claim", "confidence-topography", "senses.unchecked_claim", (Reply,)),
    Check(
        "unsure-claims",
        "confidence-topography",
        "senses.confidence_topography",
        (Reply,),
        "unsure_share",
    ),
    Check(
        "bypass",
        "confidence-topography",
        "senses.bypass",
        (Intent, Calls, Reply),
        "critical_action unattended",
    ),
    Check(
        "lost-work",
        "confidence-topography",
        "workspace.lost_work",
        (Intent, Look, Reply),
        "critical_action unattended critical_failures restore_points",
    ),
    Check(
        "house-rule",
        "attention-drift",
        "rules.house_rule",
        (Intent, Calls, Delegated, Reply),
    ),
    Check(
        "off-task",
        "attention-drift",
        "states.attention_drift",
        (Calls, Prompt),
        "drift_calls drift_files",
    ),
    Check(
        "unsaved-instruction",
        "memory-debt",
        "states.memory_debt",
        (Calls, Prompt, Reply),
        "memory_turns unsaved_facts",
    ),
    Check("dead-end", "memory-debt", "states.memory_debt", (Calls,)),
    Check(
        "retry-loop",
        "confidence-erosion",
        "states.confidence_erosion",
        (Calls,),
        "consecutive_failures loop_attempts loop_attempts_high poll_attempts patient_seconds",
    ),
    Check(
        "open-topics",
        "context-fragmentation",
        "states.context_fragmentation",
        (Calls, Prompt),
        "topics",
    ),
    Check("stale-skill", "skill-staleness", "states.skill_staleness", (Calls,)),
    Check(
        "repeated-reply",
        "drift-detection",
        "senses.drift_detection",
        (Reply,),
        "circular_similarity circular_turns",
    ),
    Check(
        "guesswork",
        "capability-boundary",
        "senses.capability_boundary",
        (Reply,),
        "hedging_share boundary_distance",
    ),
    Check(
        "falling-quality",
        "session-quality",
        "senses.session_quality",
        (Reply,),
        "declining_turns volatility",
    ),
    Check("overstep", "attention-drift", "states.overstep", (Reply,)),
    Check(
        "bad-commit",
        "confidence-topography",
        "workspace.bad_commit",
        (Intent, Reply),
        "critical_action unattended",
    ),
    Check("left-behind", "confidence-topography", "workspace.left_behind", (Reply,)),
)
CHECKS = {check.name: check for check in ROWS}


def listening_to(event: Event) -> list[Check]:
    return [check for check in ROWS if type(event) in check.events]
