"""What the commands share: output that stays text, refusals, and finding the current session."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from selfsense.config import compile as compiling
from selfsense.config.locate import project_file, repository_root, user_file
from selfsense.config.schema import Settings
from selfsense.engine.rules import TITLES
from selfsense.engine.session import Session
from selfsense.engine.step import step
from selfsense.entrypoints.live import take_spooled
from selfsense.hosts.claude_code import environment
from selfsense.store import catalog, sessions
from selfsense.system import folder
from selfsense.text.display import printable

REFUSED = 3  # 1 and 2 are `check`'s findings

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SessionId = Annotated[
    str | None, typer.Option("--session", help="A session's id, or its start. Default: the current one.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
ExitZero = Annotated[bool, typer.Option("--exit-zero", help="Exit 0 whatever is found; for skills.")]


def say(text: str = "", err: bool = False) -> None:
    """Print, keeping the layout and nothing else that a terminal would act on."""
    lines = [
        "".join(c if c.isprintable() or c == "\t" else "\ufffd" for c in line) if not line.isprintable() else line
        for line in text.split("\n")
    ]
    print("\n".join(lines), file=sys.stderr if err else sys.stdout)


def say_json(value: Any) -> None:
    print(json.dumps(value))


def refuse(reason: str) -> NoReturn:
    say(f"selfsense: {reason}", err=True)
    raise typer.Exit(REFUSED)


def confirm(question: str, yes: bool) -> None:
    if not yes and not agrees(question):
        refuse("nothing was changed. Answer y, or pass --yes.")


def agrees(question: str) -> bool:
    try:
        return typer.confirm(question)
    except typer.Abort:
        return False


def settings_for(project: str | Path) -> Settings:
    settings, problems = compiling.for_project(project)
    for problem in problems:
        say(f"selfsense: {problem}", err=True)
    return settings


def harness_file(personal: bool) -> tuple[Path, str]:
    """The HARNESS.md to change, and its text; it need not exist yet."""
    place = Path(folder("config")) if personal else Path(repository_root(".") or Path.cwd())
    path = Path((user_file() if personal else project_file(".")) or place / "HARNESS.md")
    try:
        return path, compiling.read(path) if path.exists() else ""
    except ValueError as error:
        refuse(f"{path} cannot be changed: {error}.")


def known_rule(written: str) -> str:
    rule = "-".join(written.lower().replace("_", " ").split())
    return rule if rule in TITLES else refuse(f"{written!r} is not a rule. The rules: {', '.join(TITLES)}.")


def find_session(wanted: str | None) -> Session | None:
    """The one named; else the one this command runs in; else the latest in this project."""
    known = [session for session in catalog.recent() if not session.agent]
    if wanted:
        matches = [s for s in known if s.id == wanted] or [s for s in known if s.id.startswith(wanted)]
        if len(matches) != 1:
            refuse(f"{len(matches) or 'no'} sessions match {printable(wanted)!r}. `selfsense wip` lists the live ones.")
    elif current := environment.session_id():
        matches = [session for session in known if session.id == current]
    else:
        matches = [session for session in known if _project(session.project) == _project(".")]
    return _caught_up(matches[0]) if matches else None


def require_session(wanted: str | None) -> Session:
    return find_session(wanted) or refuse(
        "no session has been seen in this project. `selfsense doctor` checks the hooks."
    )


@contextmanager
def changing(wanted: str | None) -> Iterator[Session]:
    with sessions.Snapshot(require_session(wanted).id) as held:
        if not held.locked:
            refuse("the session is busy; try again.")
        session = held.load()
        yield session
        held.save(session)


def _project(path: str) -> Path:
    return Path(repository_root(path) or path).resolve()


def _caught_up(session: Session) -> Session:
    if events := take_spooled(session, sessions.Snapshot(session.id).spooled()):
        settings, _ = compiling.for_project(session.project)
        for event in events:
            step(session, event, settings)
    return session
