"""Whether each call of a batch succeeded. The batch does not say, and the transcript lags.

The host fires `PostToolUse` for a success and for nothing else. That hook is a shell, which adds
the call's id to a file, so that a successful call still starts Python only once.
"""

from __future__ import annotations

import os

from selfsense.engine.snapshots import shell_file

ENDING = "ran"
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
    path = shell_file(session, ENDING)
    if path is None or not os.path.isfile(path) or not os.access(path, os.R_OK | os.W_OK):
        return ""
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - REACH))
        return file.read().decode("utf-8", "replace")
