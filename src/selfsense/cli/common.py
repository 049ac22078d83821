"""What the commands that Typer reads share."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from selfsense.base.console import say
from selfsense.config import compile as compiling
from selfsense.config.schema import Settings

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ExitZero = Annotated[
    bool, typer.Option("--exit-zero", help="Exit 0 whatever is found; for skills.")
]


def settings_for(project: str | Path) -> Settings:
    settings, problems = compiling.for_project(project)
    for problem in problems:
        say(f"selfsense: {problem}", err=True)
    return settings
