"""`selfsense install codex` and `selfsense uninstall codex`."""

from __future__ import annotations

from pathlib import Path

from selfsense.base import bundle
from selfsense.base.console import say
from selfsense.base.user_files import Unusable
from selfsense.hosts import placed_files, settings_file
from selfsense.hosts.codex import hooks_file, places, wiring
from selfsense.hosts.settings_change import REMOVED, SettingsChange

# How the plugin's skills name its launcher: Codex fills in no variable in a skill.
PLUGIN_COMMAND = "`sh DIR/../../../selfsense`, where DIR is the folder of this file"
TRUST = (
    "Codex runs no hook until you trust it. Start `codex` and accept when it asks, or use /hooks "
    "there. `selfsense doctor` checks them."
)


def _change(ours: wiring.Groups) -> SettingsChange:
    change = SettingsChange(hooks_file.path(), "user")
    change.after = settings_file.rewired(change.before, ours, keeps_places=True)
    return change


def install(only_print: bool, yes: bool) -> None:
    """Merge the hooks into Codex's hooks.json, and place the skills."""
    change = _change(wiring.for_this_installation())
    if cause := hooks_file.why_ignored(change.after):
        raise Unusable(f"{cause}; remove that, and run this again")
    if only_print:
        change.print()
    else:
        change.install(_skills(), yes, TRUST)


def _skills() -> dict[str, str]:
    """Each file by its path under Codex's folder, calling this installation."""
    folder = bundle.ROOT / wiring.FOLDER
    command = f"`{placed_files.direct_command()}`"
    return {
        path.relative_to(folder).as_posix(): path.read_text("utf-8").replace(
            PLUGIN_COMMAND, command
        )
        for path in sorted((folder / "skills").rglob("*"))
        if path.is_file()
    }


def uninstall(yes: bool) -> None:
    """Remove our hooks and skills, and nothing else."""
    change = _change({})
    if change.uninstall(yes):
        say(REMOVED)
    else:
        say(f"selfsense is not in {change.path}. `codex plugin remove` removes the plugin.")


def skill_folders() -> list[Path]:
    home = Path(places.home())
    shared = Path(".agents/skills")
    return [shared, Path.home() / shared, home / "skills", home / "plugins/cache"]


def workspaces() -> list[Path]:
    return []  # a session works wherever it is started
