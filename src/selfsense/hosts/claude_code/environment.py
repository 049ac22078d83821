"""What Claude Code tells a hook through its environment."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def attended() -> bool | None:
    """Whether a person is at the terminal; None if the host does not say."""
    if (flag := os.environ.get("CLAUDE_CODE_SESSION_ATTENDED")) in ("0", "1"):
        return flag == "1"
    entrypoint = os.environ.get("CLAUDE_CODE_ENTRYPOINT", "")
    return False if entrypoint.startswith("sdk") else True if entrypoint == "cli" else None


def project(payload: dict[str, Any]) -> str:
    """The folder that the session started in; the payload's `cwd` follows the agent's every `cd`."""
    cwd = payload.get("cwd")
    return (
        os.environ.get("CLAUDE_PROJECT_DIR") or (cwd if isinstance(cwd, str) and "\0" not in cwd else "") or os.getcwd()
    )


def session_id() -> str:
    return os.environ.get("CLAUDE_CODE_SESSION_ID", "")


def is_plugin() -> bool:
    return "CLAUDE_PLUGIN_ROOT" in os.environ


def config_folder() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
