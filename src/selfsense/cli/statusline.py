"""The help of `selfsense statusline`. The command runs as a hook does, without this module."""

from __future__ import annotations

from typing import Annotated

import typer

from selfsense.entrypoints import boundary


def statusline(
    after: Annotated[
        str | None, typer.Option(help="Your own status line's command; ours is appended to it.")
    ] = None,
) -> None:
    """Print one line for Claude Code's status line, from the JSON on standard input."""
    boundary.main()
