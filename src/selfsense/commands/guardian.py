"""`selfsense guardian`: the sessions with an unresolved state. Nothing about you can reach it."""

from __future__ import annotations

import os
import shlex
import subprocess
import time
from argparse import Namespace
from dataclasses import dataclass, field

from rich.live import Live
from rich.table import Table
from rich.text import Text

from selfsense.base.console import say, say_json
from selfsense.base.display import age, clip, printable
from selfsense.base.system import HOUR
from selfsense.commands.current import brought_up_to_date
from selfsense.commands.options import JSON, command, flag
from selfsense.commands.wording import Wording
from selfsense.config.settings import load, own_setting
from selfsense.engine import catalog
from selfsense.engine.catalog import (
    mark_look,
    mark_reported,
    mark_unsent,
    seconds_since_look,
    take_unsent,
)
from selfsense.engine.session import Session, failing, open_findings
from selfsense.ledger.finding import Finding
from selfsense.senses import index

NOTIFY_TIMEOUT = 30  # seconds; a command that hangs must not hold up the other alerts
TRIED_AGAIN = "It will be tried again next time."


@command("guardian", flag("--watch", "Show a live table of all sessions."), JSON)
def run(options: Namespace) -> None:
    """Print one alert for each live session or headless run with a new, unresolved state."""
    hours = own_setting("wip", "stale_after_hours")
    if options.watch:
        _watch(hours)
        return
    notifier = own_setting("states", "notify_command")
    all_sent = True
    for session in watched_sessions(hours):
        alert = new_alert(session)
        if alert:
            _print(alert, options.json)
        if notifier and (due := alert or unsent_alert(session)):
            all_sent &= _notify(notifier, due)
    if all_sent:
        mark_look()


def _print(alert: Alert, as_json: bool) -> None:
    if as_json:
        say_json(alert.fields())
    else:
        say(printable(alert.text()))


def _notify(notifier: str, alert: Alert) -> bool:
    """Returns whether it worked. The text is one more argument, and no shell sees it."""
    text = printable(alert.text())
    try:
        subprocess.run(
            [*shlex.split(notifier), text],
            input=text.encode(),
            stdout=subprocess.DEVNULL,
            timeout=NOTIFY_TIMEOUT,
            check=True,
        )
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        mark_unsent(alert.session, alert.finding)
        say(f"selfsense: notify_command failed: {_cause(error)}. {TRIED_AGAIN}", err=True)
        return False
    return True


def _cause(error: Exception) -> str:
    """Without the command's arguments, which may hold a token."""
    if isinstance(error, subprocess.CalledProcessError):
        return f"it exited with {error.returncode}"
    if isinstance(error, subprocess.TimeoutExpired):
        return f"it took over {NOTIFY_TIMEOUT} seconds"
    return str(error)


def _watch(hours: float) -> None:
    with Live(table(live_sessions(hours)), auto_refresh=False) as live:
        try:
            while live.console.is_terminal:
                live.update(table(live_sessions(hours)), refresh=True)
                time.sleep(2)
        except KeyboardInterrupt:
            pass


def table(sessions: list[Session]) -> Table:
    shown = Table("Session", "Idle", "Calls", "Context", "Status", "Unresolved")
    for session in sessions:
        shown.add_row(*map(Text, _cells(session)))  # as Text, so that nothing is read as markup
    return shown


def _cells(session: Session) -> list[str]:
    settings, _ = load(session.project)
    facts = session.facts
    overall = index.overall(facts.turns.last_replied().scores)
    return [
        name(session),
        age(time.time() - session.updated),
        str(facts.activity.calls),
        f"{facts.context.used_share(settings):.0%}",
        index.status(overall) or "",
        ", ".join(f"{finding.title} ({finding.severity})" for finding in open_findings(session)),
    ]


OVER_WITH_THE_RUN = "context-fatigue"  # a full context harms nothing once the run has ended
SUBAGENT_SECONDS = 15 * 60  # no hook says when a subagent is done


@dataclass
class Alert:
    session: Session
    finding: Finding
    others: list[Finding] = field(default_factory=list)  # a run that has ended gets one alert

    def signal(self) -> str:
        return Wording(self.session, is_shared=True).of_signal(self.finding)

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
    recent = list(catalog.recent(hours * HOUR))
    ended = {session.id for session in recent if session.ended}
    return [each for each in recent if each.id not in ended and not _is_finished_subagent(each)]


def _is_finished_subagent(session: Session) -> bool:
    return bool(session.agent) and time.time() - session.updated > SUBAGENT_SECONDS


def watched_sessions(hours: float) -> list[Session]:
    """The live ones, and the runs that nobody attended, back to the last look at least."""
    live = live_sessions(hours)
    live_ids = {session.id for session in live}
    recent = catalog.recent(max(hours * HOUR, seconds_since_look()), lambda each: each.unattended)
    found = live + [each for each in recent if each.id not in live_ids]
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
