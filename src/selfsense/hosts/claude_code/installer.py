"""`selfsense install claude-code` and `selfsense uninstall claude-code`."""

import json
import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from selfsense.base import libraries
from selfsense.base.console import Yes, agrees, confirm, say
from selfsense.hosts import settings_file
from selfsense.hosts.claude_code import environment, wiring
from selfsense.hosts.claude_code.installation import Installation, Scope, settings_files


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
        print(json.dumps(plan.after, indent=2))
        return
    _carry_out(plan, yes)
    _offer_status_line(plan)


def _wants_status_line(plan: Installation, asked_for: bool | None, may_ask: bool) -> bool:
    if plan.their_status_line():
        return False
    if asked_for or "statusLine" in plan.before:
        return True
    return asked_for is None and may_ask and agrees("Show selfsense in the status line too?")


def _carry_out(plan: Installation, yes: bool) -> None:
    folder = plan.path.parent
    outdated = plan.placed.outdated(plan.files)
    for name in plan.placed.theirs(plan.files):
        say(f"Leaving {folder / name} as it is: it is yours.")
    if not plan.diff() and not outdated:
        say(f"Already installed in {plan.path}; nothing to change.")
        return
    say("\n".join([plan.diff(), *(f"Will write {folder / name}" for name in outdated)]))
    confirm("Make these changes?", yes)
    backup = plan.save()
    plan.placed.place(plan.scope.value, plan.files)
    libraries.record(sys.executable)
    say("Installed. New sessions have the hooks; `selfsense doctor` checks them.")
    if backup:
        say(f"Backup: {backup}")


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
        say("Removed. `selfsense forget` deletes what was stored.")
    else:
        say("selfsense is not in these settings.")


def _remove_from(scope: Scope, yes: bool) -> bool:
    plan = Installation(scope)
    plan.remove_ours()
    if not plan.diff() and scope.value not in plan.placed.scopes:
        return False
    names = plan.placed.removable(scope.value)
    say("\n".join([plan.diff(), *(f"Will remove {plan.path.parent / name}" for name in names)]))
    confirm("Make these changes?", yes)
    plan.save()
    plan.placed.remove(scope.value)
    return True


def skill_folders() -> list[Path]:
    config = Path(environment.config_folder())
    return [Path(".claude/skills"), config / "skills", config / "plugins/cache"]


def workspaces() -> list[Path]:
    return []  # a session works wherever it is started
