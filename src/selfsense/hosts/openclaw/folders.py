"""Where OpenClaw keeps its files. Hooks and commands must agree on it."""

from __future__ import annotations

import os

UNSET = ("undefined", "null")  # OpenClaw ignores these, which a careless script leaves behind


def home() -> str:
    return os.path.expanduser(_variable("OPENCLAW_HOME") or "~")


def expanded(path: str) -> str:
    """To OpenClaw, `~` is its own home."""
    if path == "~" or path.startswith(("~/", "~\\")):
        return home() + path[1:]
    return path


def state() -> str:
    return expanded(_variable("OPENCLAW_STATE_DIR") or "~/.openclaw")


def settings_file() -> str:
    return expanded(_variable("OPENCLAW_CONFIG_PATH") or os.path.join(state(), "openclaw.json"))


def skills(workspace: str) -> list[str]:
    """Where two have a skill of one name, the earlier wins."""
    return [
        os.path.join(workspace, "skills"),
        os.path.join(state(), "skills"),
        os.path.join(state(), "plugin-skills"),
    ]


def _variable(name: str) -> str:
    value = os.environ.get(name, "").strip()
    return "" if value in UNSET else value
