"""Whose settings Claude Code reads. `doctor` needs this where there are no libraries."""

from enum import Enum
from pathlib import Path

from selfsense.hosts.claude_code import environment


class Scope(str, Enum):
    user = "user"
    project = "project"
    local = "local"


def settings_path(scope: Scope) -> Path:
    if scope is Scope.user:
        return Path(environment.config_folder()).expanduser() / "settings.json"
    if scope is Scope.local:
        return Path.cwd() / ".claude" / "settings.local.json"
    return Path.cwd() / ".claude" / "settings.json"


def settings_files() -> dict[Path, Scope]:
    """Each file once: in the home folder, the project's settings are the user's."""
    return {settings_path(scope): scope for scope in reversed(Scope)}
