"""`selfsense install` and `selfsense uninstall`. Each host has its own options."""

from __future__ import annotations

import os
from argparse import SUPPRESS, BooleanOptionalAction, Namespace
from pathlib import Path

from selfsense.base.console import say
from selfsense.commands import welcome
from selfsense.commands.options import YES, command, flag, option
from selfsense.engine.session import Session
from selfsense.hosts.table import host_named

SCOPES = ("user", "project", "local")
ONLY_PRINT = flag("--print", "Print the result, and change nothing.", dest="only_print")
# For each host, the options of its `install` and of its `uninstall`, by their parameters' names.
OPTIONS = {
    "claude-code": (
        [
            option("--scope", "Whose settings to change.", choices=SCOPES, default="user"),
            option(
                "--statusline",
                "Add the status line, unless you have one.",
                action=BooleanOptionalAction,
            ),
            ONLY_PRINT,
        ],
        [option("--scope", "Default: all three.", choices=SCOPES)],
    ),
    "codex": ([ONLY_PRINT], []),
    "openclaw": (
        [option("--dir", "Only assemble the plugin, in this folder.", type=Path, dest="directory")],
        [],
    ),
}
HOST = option("host", choices=OPTIONS)


@command("install", HOST)
def run_install(options: Namespace) -> None:
    """Wire selfsense into a host: its hooks or its plugin, and the skills."""
    given = dict(vars(options))
    host = given.pop("host")
    host_named(host).installer().install(**given)
    if not (given.get("only_print") or given.get("directory")):
        say(f"\n{welcome.text(os.getcwd(), Session(host=host), 'selfsense')}")


@command("uninstall", HOST)
def run_uninstall(options: Namespace) -> None:
    """Remove from a host what `install` put there, and nothing else."""
    given = dict(vars(options))
    host_named(given.pop("host")).installer().uninstall(**given)


for name, (to_install, to_uninstall) in OPTIONS.items():
    chosen = option("--host", SUPPRESS, default=name, choices=[name])
    command(f"install {name}", chosen, *to_install, YES)(run_install)
    command(f"uninstall {name}", chosen, *to_uninstall, YES)(run_uninstall)
