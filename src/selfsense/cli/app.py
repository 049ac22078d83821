"""The table of commands. Only the one that was asked for is imported."""

import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from selfsense import __version__
from selfsense.base.console import REFUSED, say
from selfsense.base.user_files import Unusable

# Each is the function of that name in the module of that name.
COMMANDS = (
    *("demo", "replay", "report"),
    *("receipt", "check", "dashboard", "claims", "explain", "scan"),
    *("goal", "pins", "rules", "snooze", "wrong", "annotate"),
    *("reservoir", "wip", "guardian", "statusline"),
    *("install", "uninstall", "setup", "init", "doctor", "skills", "forget"),
)


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_selfsense)
    for name in names:
        command = getattr(import_module(f"selfsense.cli.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    asked_for = "".join(sys.argv[1:2])
    names = (asked_for,) if asked_for in COMMANDS else COMMANDS
    try:
        build(names)(prog_name="selfsense")
    except (OSError, Unusable) as error:
        say(f"selfsense: {error}", err=True)
        sys.exit(REFUSED)


def _version(wanted: bool) -> None:
    if wanted:
        print(f"selfsense {__version__}")
        raise typer.Exit


def _selfsense(
    version: Annotated[bool, typer.Option("--version", callback=_version, is_eager=True)] = False,
) -> None:
    """Notices when an agent's session goes wrong, with no model call."""
