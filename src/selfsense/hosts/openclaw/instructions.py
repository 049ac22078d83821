"""Where OpenClaw keeps its files, and those of a workspace that it gives its model."""

from __future__ import annotations

import os

from selfsense.rules.instruction_files import Loading

# Where OpenClaw keeps its files. Hooks and commands must agree on it.

UNSET = ("undefined", "null")  # OpenClaw ignores these, which a careless script leaves behind


def home() -> str:
    return os.path.expanduser(_variable("OPENCLAW_HOME") or "~")


def expanded(path: str) -> str:
    """To OpenClaw, `~` is its own home."""
    if path == "~" or path.startswith(("~/", "~\\")):
        return home() + path[1:]
    return path


def state_folder() -> str:
    return expanded(_variable("OPENCLAW_STATE_DIR") or "~/.openclaw")


def settings_path() -> str:
    return expanded(
        _variable("OPENCLAW_CONFIG_PATH") or os.path.join(state_folder(), "openclaw.json")
    )


def skill_places(workspace: str) -> list[str]:
    """Where two have a skill of one name, the earlier wins."""
    return [
        os.path.join(workspace, "skills"),
        os.path.join(state_folder(), "skills"),
        os.path.join(state_folder(), "plugin-skills"),
    ]


def _variable(name: str) -> str:
    value = os.environ.get(name, "").strip()
    return "" if value in UNSET else value


NAMES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md")


class Instructions(Loading):
    def at_start(self) -> list[str]:
        return [os.path.join(self.project, name) for name in NAMES]

    def is_general(self, path: str) -> bool:
        return path.endswith(NAMES[0])

    def is_likely(self) -> bool:
        return os.path.isfile(os.path.join(self.project, "SOUL.md"))
