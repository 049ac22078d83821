"""What the commands that Typer reads share."""

from __future__ import annotations

from typing import Annotated

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ExitZero = Annotated[
    bool, typer.Option("--exit-zero", help="Exit 0 whatever is found; for skills.")
]


Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask.")]
