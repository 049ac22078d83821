"""What installing in Claude Code, or uninstalling, would change."""

from selfsense.base.fields import mapping
from selfsense.base.user_files import Unusable
from selfsense.hosts import placed_files, settings_file
from selfsense.hosts.claude_code import wiring
from selfsense.hosts.claude_code.scopes import Scope, settings_path
from selfsense.hosts.settings_change import SettingsChange


class Installation(SettingsChange):
    def __init__(self, scope: Scope) -> None:
        super().__init__(settings_path(scope), scope.value)
        self.files = placed_files.texts(self._skill_command())
        self.launcher = self._hook_launcher()

    def _skill_command(self) -> str:
        """A project's files are shared, so they hold no path of one machine."""
        if self.scope == Scope.project or "project" in self.placed.scopes:
            return "selfsense"
        return placed_files.direct_command()

    def _hook_launcher(self) -> str:
        if self.scope == Scope.project:
            return wiring.SHARED_LAUNCHER
        return settings_file.installed_launcher()

    def add_hooks(self) -> None:
        self.after = settings_file.with_hooks(self.after, wiring.hooks(self.launcher))

    def their_status_line(self) -> str:
        """From any scope: ours, in a narrower one, would hide it."""
        for scope in Scope:
            try:
                _, settings = settings_file.read(settings_path(scope))
            except Unusable:
                continue  # the host ignores such a file too
            line = settings.get("statusLine")
            if line and not settings_file.is_ours(line):
                return str(mapping(line).get("command", line))
        return ""

    def add_status_line(self) -> None:
        command = f"{self.launcher} statusline {settings_file.MARK}"
        self.after = {**self.after, "statusLine": {"type": "command", "command": command}}

    def remove_ours(self) -> None:
        self.after = settings_file.without_hooks(self.after)
        line = self.after.get("statusLine")
        if theirs := wiring.wrapped_status_line(line):
            self.after["statusLine"] = {**mapping(line), "command": theirs}
        elif settings_file.is_ours(line):
            del self.after["statusLine"]
