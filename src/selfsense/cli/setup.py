"""The help of `selfsense setup`. The command must run without the libraries, so without this."""

from typing import Annotated

import typer

from selfsense.cli import plugin_libraries


def setup(data: Annotated[str, typer.Option(help="The plugin's data folder.")] = "") -> None:
    """Download the libraries for a plugin that was installed without pip."""
    raise typer.Exit(plugin_libraries.main(["--data", data]))
