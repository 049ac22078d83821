"""What the commands share: their usual options, the settings, and finding the current session."""

from pathlib import Path
from typing import Annotated

import typer

from selfsense.base import user_files
from selfsense.base.console import confirm, say
from selfsense.config import compile as compiling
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


def offer_change(path: Path, before: str, after: str, dry_run: bool, yes: bool) -> bool:
    """Shows the change, and makes it once they agree. False after a dry run."""
    say(user_files.diff(path, before, after))
    if dry_run:
        return False
    confirm("Apply this change?", yes)
    user_files.write(path, after)
    say(f"Changed {path}.")
    return True
