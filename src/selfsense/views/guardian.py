"""Which live sessions have an unresolved state. Nothing about the person can reach it."""

import os
import time
from dataclasses import dataclass

from selfsense.base import files
from selfsense.base.display import age, clip
from selfsense.engine.session import Session
from selfsense.model.finding import RANK, Finding
from selfsense.store import catalog, sessions, version1

SUBAGENT_SECONDS = 15 * 60  # no hook says when a subagent is done
SHOWN_ID = 36
SHOWN_PROJECT = 40


@dataclass
class Alert:
    session: Session
    finding: Finding

    def text(self) -> str:
        state = f"{self.finding.check} ({self.finding.severity})"
        idle = age(time.time() - self.session.updated)
        heading = f"selfsense: {name(self.session)}, last active {idle} ago"
        return f"{heading}: {state}. {self.finding.signal}"

    def fields(self) -> dict[str, str | None]:
        return {
            "session": self.session.id,
            "agent": self.session.agent or None,
            "host": self.session.host,
            "project": self.session.project,
            "rule": self.finding.rule,
            "check": self.finding.check,
            "severity": self.finding.severity,
            "signal": self.finding.signal,
            "text": self.text(),
        }


def name(session: Session) -> str:
    who = f"{session.host} {clip(session.id, SHOWN_ID)}"
    if session.agent:
        who += " subagent"
    return f"{clip(os.path.basename(session.project), SHOWN_PROJECT)} [{who}]"


def live_sessions(hours: float) -> list[Session]:
    recent = catalog.recent(hours * 3600)
    ended = {session.id for session in recent if session.ended}
    return [each for each in recent if each.id not in ended and not _is_finished_subagent(each)]


def _is_finished_subagent(session: Session) -> bool:
    return bool(session.agent) and time.time() - session.updated > SUBAGENT_SECONDS


def new_alerts(live: list[Session]) -> list[Alert]:
    """At most one for each session. An episode alerts again only if its severity rises."""
    alerts = []
    for session in live:
        for finding in session.unresolved():
            if _mark_as_reported(session, finding):
                alerts.append(Alert(session, finding))
                break
    return alerts


def _mark_as_reported(session: Session, finding: Finding) -> bool:
    """False if it had been already."""
    episode = files.digest(f"{version1.source_of(finding.check)} {finding.key}")
    marker = f"{sessions.stem(session.id, session.agent)}.alerted-{episode}"
    is_new = files.claim(f"{marker}-{finding.rank}")
    files.claim(f"{marker}-{RANK['medium']}")  # easing from high to medium is no news
    return is_new
