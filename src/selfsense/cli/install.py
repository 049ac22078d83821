"""`selfsense install` and `selfsense uninstall`. Each host has its own options."""

from __future__ import annotations

import os
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from selfsense.base.console import say
from selfsense.cli.common import Yes
from selfsense.engine.session import Session
from selfsense.hosts.table import host_named
from selfsense.views import welcome

Scope = Enum("Scope", {name: name for name in ("user", "project", "local")})  # type: ignore[misc]
OnlyPrint = Annotated[bool, typer.Option("--print", help="Print the result, and change nothing.")]
install = typer.Typer(help="Wire selfsense into a host.", no_args_is_help=True)
uninstall = typer.Typer(help="Remove selfsense from a host.", no_args_is_help=True)


@install.command("claude-code")
def in_claude_code(
    scope: Annotated[Scope, typer.Option(help="Whose settings to change.")] = Scope["user"],
    only_print: OnlyPrint = False,
    statusline: Annotated[
        bool | None, typer.Option(help="Add the status line, unless you have one.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Merge the hooks into settings.json, and place the skills and agents."""
    _install("claude-code", only_print, scope.name, only_print, statusline, yes)


@install.command("codex")
def in_codex(only_print: OnlyPrint = False, yes: Yes = False) -> None:
    """Merge the hooks into Codex's hooks.json, and place the skills."""
    _install("codex", only_print, only_print, yes)


@install.command("openclaw")
def in_openclaw(
    directory: Annotated[
        Path | None, typer.Option("--dir", help="Only assemble the plugin, in this folder.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Assemble the native plugin and install it."""
    _install("openclaw", bool(directory), directory, yes)


def _install(host: str, is_a_trial: bool, *options: object) -> None:
    host_named(host).installer().install(*options)
    if not is_a_trial:
        say(f"\n{welcome.text(os.getcwd(), Session(host=host), 'selfsense')}")


@uninstall.command("claude-code")
def from_claude_code(
    scope: Annotated[Scope | None, typer.Option(help="Default: all three.")] = None,
    yes: Yes = False,
) -> None:
    """Remove our hooks, skills and agents, and nothing else."""
    host_named("claude-code").installer().uninstall(scope and scope.name, yes)


@uninstall.command("codex")
def from_codex(yes: Yes = False) -> None:
    """Remove our hooks and skills, and nothing else."""
    host_named("codex").installer().uninstall(yes)


@uninstall.command("openclaw")
def from_openclaw(yes: Yes = False) -> None:
    """Remove the OpenClaw plugin."""
    host_named("openclaw").installer().uninstall(yes)
