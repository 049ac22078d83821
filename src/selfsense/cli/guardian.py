"""`selfsense guardian`."""

import shlex
import subprocess
import time
from typing import Annotated

import typer
from rich.live import Live
from rich.table import Table
from rich.text import Text

from selfsense.base.console import say, say_json
from selfsense.base.display import age, printable
from selfsense.cli.common import AsJson
from selfsense.config import compile as compiling
from selfsense.config import locate
from selfsense.engine.session import Session
from selfsense.facts.senses import index
from selfsense.views import guardian as watch

REFRESH_SECONDS = 2
NOTIFY_TIMEOUT = 30  # seconds; a command that hangs must not hold up the other alerts


def guardian(
    as_json: AsJson = False,
    live_table: Annotated[
        bool, typer.Option("--watch", help="Show a live table of all sessions.")
    ] = False,
) -> None:
    """Print one alert for each live session with a new, unresolved state; otherwise nothing."""
    settings, _ = compiling.from_files(locate.user_file(), None)
    hours = settings.wip.stale_after_hours
    if live_table:
        _watch(hours)
        return
    for alert in watch.new_alerts(watch.live_sessions(hours)):
        text = printable(alert.text())
        if as_json:
            say_json(alert.fields())
        else:
            say(text)
        if settings.states.notify_command:
            _notify(settings.states.notify_command, text)


def _notify(command: str, text: str) -> None:
    """The text is one more argument, and no shell sees it."""
    try:
        subprocess.run(
            [*shlex.split(command), text],
            input=text.encode(),
            stdout=subprocess.DEVNULL,
            timeout=NOTIFY_TIMEOUT,
            check=True,
        )
    except (OSError, ValueError, subprocess.SubprocessError) as error:
        say(f"selfsense: notify_command failed: {error}", err=True)


def _watch(hours: float) -> None:
    with Live(table(watch.live_sessions(hours)), auto_refresh=False) as live:
        try:
            while live.console.is_terminal:
                live.update(table(watch.live_sessions(hours)), refresh=True)
                time.sleep(REFRESH_SECONDS)
        except KeyboardInterrupt:
            pass


def table(sessions: list[Session]) -> Table:
    shown = Table("Session", "Idle", "Calls", "Context", "Status", "Unresolved")
    for session in sessions:
        shown.add_row(*map(Text, _cells(session)))  # as Text, so that nothing is read as markup
    return shown


def _cells(session: Session) -> list[str]:
    settings, _ = compiling.for_project(session.project)
    facts = session.facts
    overall = index.overall(facts.turns.last_replied().scores)
    return [
        watch.name(session),
        age(time.time() - session.updated),
        str(facts.activity.calls),
        f"{facts.context.used_share(settings):.0%}",
        index.status(overall) or "",
        ", ".join(f"{finding.title} ({finding.severity})" for finding in session.unresolved()),
    ]
