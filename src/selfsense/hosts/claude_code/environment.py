"""What Claude Code tells a hook besides its payload: its environment, and which calls succeeded."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.fields import string
from selfsense.engine.snapshots import shell_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.base.fields import Json


# What Claude Code tells a hook through its environment.

MODULE_SIGNAL = "SELFSENSE_TURN_IS_DUE"


def attended() -> bool | None:
    """Whether a person is at the terminal; None if the host does not say."""
    flag = os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")
    if flag in ("0", "1"):
        return flag == "1"
    entrypoint = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "")
    if entrypoint.startswith("sdk"):
        return False
    return True if entrypoint == "cli" else None


def project(payload: dict[str, Any]) -> str:
    """The folder that the session started in. The payload's `cwd` follows every `cd`."""
    if started_in := os.environ.get("CLAUDE_PROJECT_DIR"):
        return started_in
    cwd = string(payload.get("cwd"))
    return cwd if cwd and "\0" not in cwd else os.getcwd()


def signal_the_module() -> bool:
    """Our module names a file, and looks for it when a turn has ended. See hooks/module.js."""
    path = os.environ.get(MODULE_SIGNAL)
    return bool(path and attended() and (files.claim(path) or os.path.exists(path)))


def is_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() in ("1", "true", "yes", "on")


def config_folder() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def settings_paths(project: str) -> dict[str, str]:
    """By scope, the narrowest first."""
    return {
        "local": os.path.join(project, ".claude", "settings.local.json"),
        "project": os.path.join(project, ".claude", "settings.json"),
        "user": os.path.join(os.path.expanduser(config_folder()), "settings.json"),
    }


def by_scope(project: str) -> dict[str, Json]:
    """The host too passes over a file that it cannot read."""
    return {scope: files.read_object(path) for scope, path in settings_paths(project).items()}


# Whether each call of a batch succeeded. The batch does not say, and the transcript lags.
# The host fires `PostToolUse` for a success and for nothing else. That hook is a shell, which adds
# the call's id to a file, so that a successful call still starts Python only once.

SUCCESSES = "ran"
# The tools that change something. The hook is registered for these and for every extension.
CHANGING_TOOLS = ("Bash", "PowerShell", "Edit", "MultiEdit", "Write", "NotebookEdit")
EXTENSION = "mcp__"
REACH = 64 * 1024  # bytes at the file's end; subagents add to it too


class Verdicts:
    def __init__(self, session: str, failed: list[str]) -> None:
        self.failed = failed
        self.succeeded = _successes(session)

    def is_error(self, tool: str, identity: str) -> bool | None:
        """None if the host has not said."""
        if identity in self.failed:
            return True
        is_listed = tool in CHANGING_TOOLS or tool.startswith(EXTENSION)
        # Until the hook has been seen to work, its silence means nothing.
        if not self.succeeded or not is_listed or not identity:
            return None
        return f'"{identity}"' not in self.succeeded


def _successes(session: str) -> str:
    path = shell_file(session, SUCCESSES)
    if path is None or not os.path.isfile(path) or not os.access(path, os.R_OK | os.W_OK):
        return ""
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - REACH))
        return file.read().decode("utf-8", "replace")
