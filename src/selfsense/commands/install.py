"""`selfsense install` and `selfsense uninstall`, and what you are told once it is installed."""

from __future__ import annotations

import os
from argparse import SUPPRESS, BooleanOptionalAction, Namespace
from pathlib import Path

from selfsense.base import libraries
from selfsense.base.console import say
from selfsense.base.display import count
from selfsense.commands.options import YES, command, flag, option
from selfsense.commands.rules import rules_listed
from selfsense.config.settings import load
from selfsense.engine.firing import Hook
from selfsense.engine.session import Session
from selfsense.hosts.table import host_named
from selfsense.workspace.paths import worktree_of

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
    "opencode": ([], []),
    "gemini-cli": ([ONLY_PRINT], []),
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
        say(f"\n{welcome_text(os.getcwd(), Session(host=host), 'selfsense')}")


@command("uninstall", HOST)
def run_uninstall(options: Namespace) -> None:
    """Remove from a host what `install` put there, and nothing else."""
    given = dict(vars(options))
    host_named(given.pop("host")).installer().uninstall(**given)


for name, (to_install, to_uninstall) in OPTIONS.items():
    chosen = option("--host", SUPPRESS, default=name, choices=[name])
    command(f"install {name}", chosen, *to_install, YES)(run_install)
    command(f"uninstall {name}", chosen, *to_uninstall, YES)(run_uninstall)


def _watched(project: str) -> str:
    """It promises only what holds here, with these settings."""
    settings, _ = load(project)
    work = "."
    if worktree_of(project) and settings.senses.restore_points:
        work = ", and it can restore your uncommitted work."
    model = "It calls no model."
    if settings.review.enabled:
        model = "The second reader is on, so your model is asked about each working turn."
    watched = "claims against what really ran, loops and your rules"
    return f"selfsense is watching: {watched}{work} {model}"


def welcome_text(project: str, session: Session | None, command: str) -> str:
    """`command` is how selfsense is typed there."""
    watched = _watched(project)
    listing = rules_listed(project, session)
    enforced = len(
        {(row["source"], row["text"]) for row in listing["rules"] if row["effect"] != "permits"}
    )
    others = len(listing["unread"])
    if not enforced and not others:
        return f"{watched}\nNo rules were found here. Next: after some work, `{command} receipt`."
    step = "rules compile` has your model write rules for more" if others else "rules` lists them"
    return (
        f"{watched}\nIt enforces {enforced} of {count(enforced + others, 'instruction')} here. "
        f"Next: `{command} {step}."
    )


def after_installing(hook: Hook) -> str:
    command = hook.setup_command.removesuffix(" setup")
    said = welcome_text(hook.project, Session(host=hook.host), command)
    if libraries.interpreter():
        return said
    return f"{said}\nOnly the report needs more: {hook.setup_command}."
