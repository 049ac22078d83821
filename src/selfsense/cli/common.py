"""What the commands share: their usual options, the settings, and finding the current session."""

from pathlib import Path
from typing import Annotated

import typer

from selfsense.base import user_files
from selfsense.base.console import confirm, refuse, say
from selfsense.base.repository import repository_root
from selfsense.base.system import folder
from selfsense.config import compile as compiling
from selfsense.config import locate
from selfsense.config.locate import project_file, user_file
from selfsense.config.schema import Settings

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
    if not personal and not path.resolve().is_relative_to(
        Path(repository_root(".") or ".").resolve()
    ):
        refuse(f"{path} is a link to a file outside this project, so it was not changed.")
    if not path.exists():
        return path, ""
    try:
        return path, locate.read(str(path))
    except ValueError as error:
        refuse(f"{path} cannot be changed: {error}.")


def offer_change(path: Path, before: str, after: str, dry_run: bool, yes: bool) -> bool:
    """Shows the change, and makes it once they agree. False after a dry run."""
    say(user_files.diff(path, before, after))
    if dry_run:
        return False
    confirm("Apply this change?", yes)
    user_files.write(path, after)
    say(f"Changed {path}.")
    return True
