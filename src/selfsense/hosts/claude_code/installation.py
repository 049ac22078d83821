"""What installing in Claude Code, or uninstalling, would change."""

from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from selfsense.base import user_files
from selfsense.base.fields import mapping
from selfsense.base.user_files import Unusable
from selfsense.hosts import companions
from selfsense.hosts.claude_code import environment, settings_file, wiring


class Scope(str, Enum):
    user = "user"
    project = "project"
    local = "local"


def settings_path(scope: Scope) -> Path:
    folder = (
        Path(environment.config_folder()).expanduser()
        if scope is Scope.user
        else Path.cwd() / ".claude"
    )
    return folder / ("settings.local.json" if scope is Scope.local else "settings.json")


def settings_files() -> dict[Path, Scope]:
    """Each file once: in the home folder, the project's settings are the user's."""
    return {settings_path(scope): scope for scope in reversed(Scope)}


@dataclass
class Installation:
    scope: Scope

    def __post_init__(self) -> None:
        self.path = settings_path(self.scope)
        self.text, self.before = settings_file.read(self.path)
        self.after = self.before
        self.placed = companions.Placed.read(self.path.parent)
        shared = self.scope is Scope.project or "project" in self.placed.scopes
        self.files = companions.texts("selfsense" if shared else companions.direct_command())
        self.launcher = (
            wiring.SHARED_LAUNCHER if self.scope is Scope.project else wiring.installed_launcher()
        )

    def add_hooks(self) -> None:
        self.after = settings_file.with_hooks(self.after, wiring.hooks(self.launcher))

    def their_status_line(self) -> str:
        """From any scope: ours, in a narrower one, would hide it."""
        lines = []
        for scope in Scope:
            with suppress(Unusable):  # the host ignores such a file too
                lines.append(settings_file.read(settings_path(scope))[1].get("statusLine"))
        return next(
            (
                str(mapping(line).get("command", line))
                for line in lines
                if line and not wiring.is_ours(line)
            ),
            "",
        )

    def add_status_line(self) -> None:
        command = f"{self.launcher} statusline {wiring.MARK}"
        self.after = {**self.after, "statusLine": {"type": "command", "command": command}}

    def remove_ours(self) -> None:
        self.after = settings_file.without_hooks(self.after)
        if wiring.is_ours(self.after.get("statusLine")):
            del self.after["statusLine"]

    def diff(self) -> str:
        changed = self.after != self.before
        return (
            user_files.diff(self.path, self.text, settings_file.render(self.after, self.text))
            if changed
            else ""
        )

    def save(self) -> Path | None:
        """Returns the backup, if there was a file to back up."""
        if self.after == self.before:
            return None
        if settings_file.read(self.path)[0] != self.text:
            raise Unusable(f"{self.path} has changed meanwhile; run this again")
        backup = user_files.back_up(self.path) if self.path.exists() else None
        user_files.write(self.path, settings_file.render(self.after, self.text))
        return backup
