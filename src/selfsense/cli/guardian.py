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
        return _watch(hours)
    for alert in watch.new_alerts(watch.live_sessions(hours)):
        if as_json:
            say_json(alert.fields())
        else:
            say(printable(alert.text()))
        if settings.states.notify_command:
            _notify(settings.states.notify_command, printable(alert.text()))
    return None


def _notify(command: str, text: str) -> None:
    """The text is one more argument, and no shell sees it."""
    try:
        subprocess.run(
            [*shlex.split(command), text],
            input=text.encode(),
            stdout=subprocess.DEVNULL,
            timeout=30,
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
        cells = (
            watch.name(session),
            age(time.time() - session.updated),
            str(session.facts.activity.calls),
            f"{session.facts.context.used_share(compiling.for_project(session.project)[0]):.0%}",
            index.status(index.overall(session.facts.turns.last_replied().scores)) or "",
            ", ".join(f"{finding.title} ({finding.severity})" for finding in session.unresolved()),
        )
        shown.add_row(*map(Text, cells))
    return shown
