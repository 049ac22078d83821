"""`selfsense install claude-code` and `selfsense uninstall claude-code`."""

from __future__ import annotations

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from selfsense.base.console import agrees, say
from selfsense.base.options import Yes
from selfsense.hosts import settings_file
from selfsense.hosts.claude_code import environment, wiring
from selfsense.hosts.claude_code.installation import Installation
from selfsense.hosts.claude_code.scopes import Scope, settings_files
from selfsense.hosts.settings_change import REMOVED


def install(
    scope: Annotated[Scope, typer.Option(help="Whose settings to change.")] = Scope.user,
    only_print: Annotated[
        bool, typer.Option("--print", help="Print the merged settings, and change nothing.")
    ] = False,
    statusline: Annotated[
        bool | None, typer.Option(help="Add the status line, unless you have one.")
    ] = None,
    yes: Yes = False,
) -> None:
    """Merge the hooks into settings.json, and place the skills and agents."""
    plan = Installation(scope)
    plan.add_hooks()
    may_ask = not yes and not only_print and sys.stdin.isatty()
    if _wants_status_line(plan, statusline, may_ask):
        plan.add_status_line()
    if only_print:
        plan.print()
        return
    plan.install(plan.files, yes, "New sessions have the hooks; `selfsense doctor` checks them.")
    _offer_status_line(plan)


def _wants_status_line(plan: Installation, asked_for: bool | None, may_ask: bool) -> bool:
    if plan.their_status_line():
        return False
    if asked_for or "statusLine" in plan.before:
        return True
    return asked_for is None and may_ask and agrees("Show selfsense in the status line too?")


def _offer_status_line(plan: Installation) -> None:
    line = plan.after.get("statusLine")
    if settings_file.is_ours(line) or wiring.wrapped_status_line(line):
        return
    if theirs := plan.their_status_line():
        say("Your status line is kept. To append ours, set its command to:")
        say(f"  {plan.launcher} statusline --after {shlex.quote(theirs)}")
    else:
        say("For a status line too, run this again with --statusline.")


def uninstall(
    scope: Annotated[Scope | None, typer.Option(help="Default: all three.")] = None,
    yes: Yes = False,
) -> None:
    """Remove our hooks, skills and agents, and nothing else."""
    scopes = [scope] if scope else settings_files().values()
    removed = [each for each in scopes if _remove_from(each, yes)]
    if removed:
        say(REMOVED)
    else:
        say("selfsense is not in these settings.")


def _remove_from(scope: Scope, yes: bool) -> bool:
    plan = Installation(scope)
    plan.remove_ours()
    return plan.uninstall(yes)


def skill_folders() -> list[Path]:
    config = Path(environment.config_folder())
    return [Path(".claude/skills"), config / "skills", config / "plugins/cache"]


def workspaces() -> list[Path]:
    return []  # a session works wherever it is started
