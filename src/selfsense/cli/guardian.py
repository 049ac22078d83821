"""`selfsense guardian`."""

from __future__ import annotations

import shlex
import subprocess
import time
from argparse import Namespace

from rich.live import Live
from rich.table import Table
from rich.text import Text

from selfsense.base.console import say, say_json
from selfsense.base.display import age, printable
from selfsense.cli.session.shared import (
    JSON,
    command,
    flag,
)
from selfsense.config.settings import load, own_setting
from selfsense.engine.catalog import mark_look, mark_unsent
from selfsense.engine.session import Session, open_findings
from selfsense.senses import index
from selfsense.views import guardian as watch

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
    for session in watch.watched_sessions(hours):
        alert = watch.new_alert(session)
        if alert:
            _print(alert, options.json)
        if notifier and (due := alert or watch.unsent_alert(session)):
            all_sent &= _notify(notifier, due)
    if all_sent:
        mark_look()


def _print(alert: watch.Alert, as_json: bool) -> None:
    if as_json:
        say_json(alert.fields())
    else:
        say(printable(alert.text()))


def _notify(notifier: str, alert: watch.Alert) -> bool:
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
    with Live(table(watch.live_sessions(hours)), auto_refresh=False) as live:
        try:
            while live.console.is_terminal:
                live.update(table(watch.live_sessions(hours)), refresh=True)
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
        watch.name(session),
        age(time.time() - session.updated),
        str(facts.activity.calls),
        f"{facts.context.used_share(settings):.0%}",
        index.status(overall) or "",
        ", ".join(f"{finding.title} ({finding.severity})" for finding in open_findings(session)),
    ]
