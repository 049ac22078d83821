"""Which live sessions have an unresolved state. It reads sessions only: nothing about the person can reach it."""

import os
import time
from dataclasses import dataclass

from selfsense import files
from selfsense.engine.records import Finding
from selfsense.engine.rules import RANK, TITLES
from selfsense.engine.session import Session
from selfsense.store import catalog, sessions
from selfsense.text.display import age, clip

SUBAGENT_SECONDS = 15 * 60  # no hook says when a subagent is done


@dataclass
class Alert:
    session: Session
    finding: Finding

    def text(self) -> str:
        state = f"{TITLES[self.finding['rule']]} ({self.finding['severity']})"
        idle = age(time.time() - self.session.updated)
        return f"selfsense: {name(self.session)}, last active {idle} ago: {state}. {self.finding['signal']}"

    def fields(self) -> dict[str, str | None]:
        where = {"session": self.session.id, "agent": self.session.agent or None, "host": self.session.host}
        what = {"rule": self.finding["rule"], "severity": self.finding["severity"], "signal": self.finding["signal"]}
        return {**where, "project": self.session.project, **what, "text": self.text()}


def name(session: Session) -> str:
    who = f"{session.host} {clip(session.id, 36)}" + " subagent" * bool(session.agent)
    return f"{clip(os.path.basename(session.project), 40)} [{who}]"


def live_sessions(hours: float) -> list[Session]:
    recent = catalog.recent(hours * 3600)
    ended = {session.id for session in recent if session.ended}
    return [s for s in recent if s.id not in ended and not (s.agent and time.time() - s.updated > SUBAGENT_SECONDS)]


def new_alerts(live: list[Session]) -> list[Alert]:
    """At most one for each session; an episode alerts again only if its severity rises."""
    alerts = []
    for session in live:
        stem = sessions.stem(session.id, session.agent)
        for finding in session.unresolved():
            episode = files.digest(f"{finding['source']} {finding['key']}")
            ranks = range(RANK[finding["severity"]], 1, -1)
            if [files.claim(f"{stem}.alerted-{episode}-{rank}") for rank in ranks][0]:  # noqa: RUF015
                alerts.append(Alert(session, finding))
                break
    return alerts
