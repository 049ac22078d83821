"""The one step that live hooks, `replay`, `demo` and the tests all take."""

from __future__ import annotations

import sys

from selfsense.engine.rules import RANK, RULES, is_on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType

    from selfsense.config.schema import Settings
    from selfsense.engine.events import Event
    from selfsense.engine.records import Finding, Report
    from selfsense.engine.session import Session

MOST_EPISODES = 120
# Which function of `tracking` records each kind of event.
TRACKERS = {
    "Start": ("context", "start"),
    "End": ("context", "end"),
    "Usage": ("context", "usage"),
    "Compaction": ("context", "compaction"),
    "Wake": ("context", "wake"),
    "Interrupt": ("context", "interrupt"),
    "Prompt": ("prompts", "prompt"),
    "Narration": ("narration", "narration"),
    "SkillLoad": ("skills", "skill"),
    "Calls": ("calls", "calls"),
    "Delegated": ("calls", "delegated"),
    "Reply": ("replies", "reply"),
}
_LISTENERS = {
    kind: [(rule, source) for rule, source, kinds in RULES if kind in kinds] for kind in (*TRACKERS, "Intent")
}


def step(session: Session, event: Event, settings: Settings) -> list[Finding]:
    """Record an event, ask the rules, and return the findings that are new or have grown more severe."""
    kind = type(event).__name__
    if kind == "Reply" and session.aside:
        return []
    if kind in TRACKERS:
        module, function = TRACKERS[kind]
        getattr(load_module(f"tracking.{module}"), function)(session, event, settings)
    raised = []
    for rule, source in _LISTENERS.get(kind, ()):
        report = load_module(source).check(session, event, settings) if is_on(rule, settings) else None
        if report is None:
            session.active.pop(source, None)
        elif finding := _note(session, rule, source, report, event.at):
            raised.append(finding)
    return raised


def _note(session: Session, rule: str, source: str, report: Report, at: float) -> Finding | None:
    finding: Finding = {**report, "rule": rule, "source": source, "spoken": False, "at": at}
    session.active[source] = finding
    episode, rank = f"{source}:{report['key']}", RANK[report["severity"]]
    reached = session.episodes.pop(episode, 0)
    session.episodes[episode] = max(rank, reached)  # last in the map, so that a live episode is never forgotten
    if len(session.episodes) > MOST_EPISODES:
        del session.episodes[next(iter(session.episodes))]
    return finding if rank > reached else None


def load_module(name: str) -> ModuleType:
    name = f"selfsense.{name}"
    if name not in sys.modules:
        __import__(name)
    return sys.modules[name]
