"""Installing in Claude Code, and uninstalling."""

from __future__ import annotations

import os
import shlex
import sys
from pathlib import Path

from selfsense.base.console import agrees, say
from selfsense.base.fields import mapping
from selfsense.hosts import placed_files, settings_file
from selfsense.hosts.claude_code import environment, wiring
from selfsense.hosts.settings_change import REMOVED, SettingsChange

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json


def install(scope: str, only_print: bool, statusline: bool | None, yes: bool) -> None:
    """Merge the hooks into settings.json, and place the skills and agents."""
    change = SettingsChange(Path(environment.settings_paths(os.getcwd())[scope]), scope)
    # A project's files are shared, so they hold no path of one machine.
    launcher = wiring.SHARED_LAUNCHER if scope == "project" else settings_file.installed_launcher()
    is_shared = "project" in (scope, *change.placed.scopes)
    change.after = settings_file.rewired(change.before, wiring.hooks(launcher))
    theirs = _their_status_line()
    if not theirs and _wants_status_line(change.before, statusline, not yes and not only_print):
        command = f"{launcher} statusline {settings_file.MARK}"
        change.after["statusLine"] = {"type": "command", "command": command}
    if only_print:
        change.print()
        return
    texts = placed_files.texts("selfsense" if is_shared else placed_files.direct_command())
    change.install(texts, yes, "New sessions have the hooks; `selfsense doctor` checks them.")
    _offer_status_line(change.after.get("statusLine"), theirs, launcher)


def _their_status_line() -> str:
    """From any scope: ours, in a narrower one, would hide it."""
    lines = [each.get("statusLine") for each in environment.by_scope(os.getcwd()).values()]
    theirs = [line for line in lines if line and not settings_file.is_ours(line)]
    return str(mapping(theirs[-1]).get("command", theirs[-1])) if theirs else ""


def _wants_status_line(settings: Json, asked_for: bool | None, may_ask: bool) -> bool:
    if asked_for or "statusLine" in settings:
        return True
    may_ask = may_ask and asked_for is None and sys.stdin.isatty()
    return may_ask and agrees("Show selfsense in the status line too?")


def _offer_status_line(line: object, theirs: str, launcher: str) -> None:
    if settings_file.is_ours(line) or wiring.wrapped_status_line(line):
        return
    if theirs:
        say("Your status line is kept. To append ours, set its command to:")
        say(f"  {launcher} statusline --after {shlex.quote(theirs)}")
    else:
        say("For a status line too, run this again with --statusline.")


def uninstall(scope: str | None, yes: bool) -> None:
    """Remove our hooks, skills and agents, and nothing else."""
    found = (
        {Path(environment.settings_paths(os.getcwd())[scope]): scope} if scope else settings_files()
    )
    removed = [_remove_from(SettingsChange(path, each), yes) for path, each in found.items()]
    say(REMOVED if any(removed) else "selfsense is not in these settings.")


def _remove_from(change: SettingsChange, yes: bool) -> bool:
    change.after = settings_file.rewired(change.before, {})
    line = change.after.get("statusLine")
    if theirs := wiring.wrapped_status_line(line):
        change.after["statusLine"] = mapping(line) | {"command": theirs}
    elif settings_file.is_ours(line):
        del change.after["statusLine"]
    return change.uninstall(yes)


def settings_files() -> dict[Path, str]:
    """Each file once: in the home folder, the project's settings are the user's."""
    return {Path(path): scope for scope, path in environment.settings_paths(os.getcwd()).items()}


def skill_folders() -> list[Path]:
    config = Path(environment.config_folder())
    return [Path(".claude/skills"), config / "skills", config / "plugins/cache"]


def workspaces() -> list[Path]:
    return []  # a session works wherever it is started
