"""Installing in a host that has a JSON file of hooks, with our skills in the folder beside it."""

import json
import sys
from pathlib import Path

from selfsense.base import libraries, user_files
from selfsense.base.console import confirm, say
from selfsense.hosts import settings_file
from selfsense.hosts.placed_files import Placed

REMOVED = "Removed. `selfsense forget` deletes what was stored."


class SettingsChange:
    """The host's installer sets `after`. Nothing is written until the person has seen it."""

    def __init__(self, path: Path, scope: str) -> None:
        self.path = path
        self.scope = scope
        self.text, self.before = settings_file.read(path)
        self.after = self.before
        self.placed = Placed.read(path.parent)

    def print(self) -> None:
        print(json.dumps(self.after, indent=2))

    def install(self, files: dict[str, str], yes: bool, next_step: str) -> None:
        folder = self.path.parent
        for name in self.placed.theirs(files):
            say(f"Leaving {folder / name} as it is: it is yours.")
        writes = [f"Will write {folder / name}" for name in self.placed.outdated(files)]
        if self.after == self.before and not writes:
            say(f"Already installed in {self.path}; nothing to change.")
            return
        self._save_if_agreed(writes, yes)
        self.placed.place(self.scope, files)
        libraries.record(sys.executable)
        say(f"Installed. {next_step}")

    def uninstall(self, yes: bool) -> bool:
        """Returns whether anything of ours was there."""
        if self.after == self.before and self.scope not in self.placed.scopes:
            return False
        names = self.placed.removable(self.scope)
        self._save_if_agreed([f"Will remove {self.path.parent / name}" for name in names], yes)
        self.placed.remove(self.scope)
        return True

    def _save_if_agreed(self, other_changes: list[str], yes: bool) -> None:
        is_changed = self.after != self.before
        new_text = settings_file.render(self.after, self.text)
        diff = user_files.diff(self.path, self.text, new_text) if is_changed else ""
        say("\n".join([diff, *other_changes]))
        confirm("Make these changes?", yes)
        if not is_changed:
            return
        if backup := settings_file.back_up_unchanged(self.path, self.text):
            say(f"Backup: {backup}")
        user_files.write(self.path, new_text)
