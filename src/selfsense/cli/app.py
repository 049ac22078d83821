"""The table of commands. Only the one that was asked for is imported."""

import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from selfsense import __version__
from selfsense.base.console import REFUSED, say
from selfsense.base.user_files import Unusable
from selfsense.cli import session
from selfsense.cli.session.main import module_of

# Each is the function of that name in the module of that name, or is in `session`.
GROUPS = {
    "This session": (
        "receipt",
        "restore",
        "rules",
        "review",
        "explain",
        "snooze",
        "wrong",
        "pins",
        "goal",
    ),
    "Its scores": ("check", "dashboard", "claims", "annotate", "scan"),
    "Recorded sessions": ("report", "replay", "demo"),
    "You, and all sessions": ("reservoir", "wip", "guardian", "statusline"),
    "Set-up": ("install", "uninstall", "setup", "init", "doctor", "skills", "forget"),
}
COMMANDS = tuple(name for names in GROUPS.values() for name in names)


class ByPurpose(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for purpose, names in GROUPS.items():
            rows = [(name, self.commands[name].get_short_help_str(200)) for name in names]
            with formatter.section(purpose):
                formatter.write_dl(rows)


def build(names: tuple[str, ...] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        cls=ByPurpose,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_selfsense)
    for name in names:
        if name in session.COMMANDS:  # it is only listed here
            app.command(name, help=module_of(name).run.__doc__)(lambda: None)
            continue
        command = getattr(import_module(f"selfsense.cli.{name.removeprefix('un')}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def run() -> None:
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
    """Notices when an agent's session goes wrong. By default it calls no model."""
