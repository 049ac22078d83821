"""Which sessions have an unresolved state. Nothing about the person can reach it."""

from __future__ import annotations

import os
import time
from dataclasses import dataclass, field

from selfsense.base.display import age, clip
from selfsense.engine import catalog
from selfsense.engine.catalog import mark_reported, seconds_since_look, take_unsent
from selfsense.engine.session import Session, failing, open_findings
from selfsense.ledger.finding import Finding
from selfsense.views import shareable
from selfsense.views.present import brought_up_to_date

SECONDS_PER_HOUR = 60 * 60
OVER_WITH_THE_RUN = "context-fatigue"  # a full context harms nothing once the run has ended
SUBAGENT_SECONDS = 15 * 60  # no hook says when a subagent is done


@dataclass
class Alert:
    session: Session
    finding: Finding
    others: list[Finding] = field(default_factory=list)  # a run that has ended gets one alert

    def signal(self) -> str:
        return shareable.signal(self.finding, self.session)

    def text(self) -> str:
        state = f"{self.finding.check} ({self.finding.severity})"
        idle = age(time.time() - self.session.updated)
        when = "ended" if self.session.ended else "last active"
        heading = f"selfsense: {name(self.session)}, {when} {idle} ago"
        if self.others:
            state += f", and {', '.join(other.check for other in self.others)}"
        return f"{heading}: {state}. {self.signal()}"

    def fields(self) -> dict[str, str | bool | None]:
        return {
            "session": self.session.id,
            "agent": self.session.agent or None,
            "host": self.session.host,
            "project": self.session.project,
            "ended": self.session.ended,
            "rule": self.finding.rule,
            "check": self.finding.check,
            "severity": self.finding.severity,
            "signal": self.signal(),
            "text": self.text(),
        }


def name(session: Session) -> str:
    who = f"{session.host} {clip(session.id, 36)}"
    if session.agent:
        who += " subagent"
    return f"{clip(os.path.basename(session.project), 40)} [{who}]"


def live_sessions(hours: float) -> list[Session]:
    recent = catalog.recent(hours * SECONDS_PER_HOUR)
    ended = {session.id for session in recent if session.ended}
    return [each for each in recent if each.id not in ended and not _is_finished_subagent(each)]


def _is_finished_subagent(session: Session) -> bool:
    return bool(session.agent) and time.time() - session.updated > SUBAGENT_SECONDS


def watched_sessions(hours: float) -> list[Session]:
    """The live ones, and the runs that nobody attended, back to the last look at least."""
    live = live_sessions(hours)
    live_ids = {session.id for session in live}
    recent = catalog.recent(max(hours * SECONDS_PER_HOUR, seconds_since_look()))
    found = live + [each for each in recent if each.unattended and each.id not in live_ids]
    # Lost work may have been restored since the last hook.
    return [
        brought_up_to_date(each) if failing(each) and not each.agent else each for each in found
    ]


def new_alert(session: Session) -> Alert | None:
    """An episode alerts again only if its severity rises."""
    unreported = (each for each in _findings(session) if mark_reported(session, each))
    finding = next(unreported, None)
    if finding is None:
        return None
    take_unsent(session, finding)  # this alert replaces a milder one
    return Alert(session, finding, others=list(unreported) if session.ended else [])


def unsent_alert(session: Session) -> Alert | None:
    """One whose notification failed, if it still holds."""
    for finding in _findings(session):
        if take_unsent(session, finding):
            return Alert(session, finding)
    return None


def _findings(session: Session) -> list[Finding]:
    if session.ended:
        return [finding for finding in open_findings(session) if finding.rule != OVER_WITH_THE_RUN]
    return open_findings(session)
