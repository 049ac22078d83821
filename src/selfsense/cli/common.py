"""What the commands share: their usual options, the settings, and finding the current session."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from selfsense.base.console import refuse, say
from selfsense.base.display import printable
from selfsense.base.system import folder
from selfsense.config import compile as compiling
from selfsense.config.locate import project_file, repository_root, user_file
from selfsense.config.schema import Settings
from selfsense.engine.session import Session
from selfsense.engine.step import step
from selfsense.hosts.table import current_session
from selfsense.model.outcome import Outcome
from selfsense.store import catalog, sessions, spool

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SessionId = Annotated[
    str | None,
    typer.Option("--session", help="A session's id, or its start. Default: the current one."),
]
ExitZero = Annotated[
    bool, typer.Option("--exit-zero", help="Exit 0 whatever is found; for skills.")
]


def settings_for(project: str | Path) -> Settings:
    settings, problems = compiling.for_project(project)
    for problem in problems:
        say(f"selfsense: {problem}", err=True)
    return settings


def harness_file(personal: bool) -> tuple[Path, str]:
    """The HARNESS.md to change, and its text. It need not exist yet."""
    if personal:
        path = Path(user_file() or Path(folder("config"), "HARNESS.md"))
    else:
        path = Path(project_file(".") or Path(repository_root(".") or Path.cwd(), "HARNESS.md"))
    if not path.exists():
        return path, ""
    try:
        return path, compiling.read(path)
    except ValueError as error:
        refuse(f"{path} cannot be changed: {error}.")


def find_session(wanted: str | None) -> Session | None:
    """The one named; else the one that this command runs in; else the latest in this project."""
    known = [session for session in catalog.recent() if not session.agent]
    if wanted:
        return _caught_up(_named(wanted, known))
    if current := current_session():
        matches = [session for session in known if session.id == current]
    else:
        matches = [session for session in known if _project(session.project) == _project(".")]
    return _caught_up(matches[0]) if matches else None


def require_session(wanted: str | None) -> Session:
    session = find_session(wanted)
    if session is None:
        refuse("no session has been seen in this project. `selfsense doctor` checks the hooks.")
    return session


@contextmanager
def changing(wanted: str | None) -> Iterator[Session]:
    with sessions.Snapshot(require_session(wanted).id) as held:
        if not held.locked:
            refuse("the session is busy; try again.")
        session = held.load()
        yield session
        held.save(session)


def _named(wanted: str, known: list[Session]) -> Session:
    exact = [session for session in known if session.id == wanted]
    matches = exact or [session for session in known if session.id.startswith(wanted)]
    if len(matches) != 1:
        refuse(
            f"{len(matches) or 'no'} sessions match {printable(wanted)!r}. "
            "`selfsense wip` lists the live ones."
        )
    return matches[0]


def _project(path: str) -> Path:
    return Path(repository_root(path) or path).resolve()


def _caught_up(session: Session) -> Session:
    """With the events that are still waiting for the lock."""
    if events := spool.take(session, sessions.Snapshot(session.id).spooled()):
        settings, _ = compiling.for_project(session.project)
        for event in events:
            step(session, event, settings, Outcome())
    return session
