"""`selfsense install codex` and `selfsense uninstall codex`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from selfsense.base import bundle, libraries, user_files
from selfsense.base.console import Yes, confirm, say
from selfsense.base.user_files import Unusable
from selfsense.hosts import companions, settings_file
from selfsense.hosts.codex import hooks_file, places, wiring

SCOPE = "user"
# How the plugin's skills name its launcher: Codex fills in no variable in a skill.
PLUGIN_COMMAND = "`sh DIR/../../../selfsense`, where DIR is the folder of this file"
TRUST = (
    "Codex runs no hook until you trust it. Start `codex` and accept when it asks, or use /hooks "
    "there. `selfsense doctor` checks them."
)


class Change:
    """To hooks.json."""

    def __init__(self, ours: wiring.Groups) -> None:
        self.path = hooks_file.path()
        self.text, before = settings_file.read(self.path)
        self.after: dict[str, Any] = hooks_file.rewired(before, ours)
        self.new_text = settings_file.render(self.after, self.text)
        self.diff = ""
        if self.after != before:
            self.diff = user_files.diff(self.path, self.text, self.new_text)

    def save(self) -> None:
        if not self.diff:
            return
        if backup := settings_file.back_up_unchanged(self.path, self.text):
            say(f"Backup: {backup}")
        user_files.write(self.path, self.new_text)


def install(
    only_print: Annotated[
        bool, typer.Option("--print", help="Print the merged hooks, and change nothing.")
    ] = False,
    yes: Yes = False,
) -> None:
    """Merge the hooks into Codex's hooks.json, and place the skills."""
    change = Change(wiring.for_this_installation())
    if cause := hooks_file.why_ignored(change.after):
        raise Unusable(f"{cause}; remove that, and run this again")
    if only_print:
        print(json.dumps(change.after, indent=2))
        return
    placed = companions.Placed.read(change.path.parent)
    skills = _skills()
    for name in placed.theirs(skills):
        say(f"Leaving {placed.folder / name} as it is: it is yours.")
    writes = [f"Will write {placed.folder / name}" for name in placed.outdated(skills)]
    if not change.diff and not writes:
        say(f"Already installed in {change.path}; nothing to change.")
        return
    say("\n".join([change.diff, *writes]))
    confirm("Make these changes?", yes)
    change.save()
    placed.place(SCOPE, skills)
    libraries.record(sys.executable)
    say(f"Installed. {TRUST}")


def _skills() -> dict[str, str]:
    """Each file by its path under Codex's folder, calling this installation."""
    folder = bundle.ROOT / wiring.FOLDER
    command = f"`{companions.direct_command()}`"
    return {
        path.relative_to(folder).as_posix(): path.read_text("utf-8").replace(
            PLUGIN_COMMAND, command
        )
        for path in sorted((folder / "skills").rglob("*"))
        if path.is_file()
    }


def uninstall(yes: Yes = False) -> None:
    """Remove our hooks and skills, and nothing else."""
    change = Change({})
    placed = companions.Placed.read(change.path.parent)
    if not change.diff and SCOPE not in placed.scopes:
        say(f"selfsense is not in {change.path}. `codex plugin remove` removes the plugin.")
        return
    removals = [f"Will remove {placed.folder / name}" for name in placed.removable(SCOPE)]
    say("\n".join([change.diff, *removals]))
    confirm("Make these changes?", yes)
    change.save()
    placed.remove(SCOPE)
    say("Removed. `selfsense forget` deletes what was stored.")


def skill_folders() -> list[Path]:
    home = Path(places.home())
    shared = Path(".agents/skills")
    return [shared, Path.home() / shared, home / "skills", home / "plugins/cache"]


def workspaces() -> list[Path]:
    return []  # a session works wherever it is started
