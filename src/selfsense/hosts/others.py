"""Programs that load Claude Code's hooks uninvited. Their payloads differ: none is watched."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.system import folder

BY_VARIABLE = {"GROK_HOOK_EVENT": "Grok", "DEVIN_PROJECT_DIR": "Devin"}
CURSOR = "Cursor"


def by_environment() -> str:
    return next((name for variable, name in BY_VARIABLE.items() if variable in os.environ), "")


def by_payload(payload: object) -> str:
    return CURSOR if isinstance(payload, dict) and "cursor_version" in payload else ""


def note(name: str) -> None:
    files.claim(_marker(name))


def seen() -> list[str]:
    names = (CURSOR, *BY_VARIABLE.values())
    return [name for name in names if os.path.exists(_marker(name)) or name == by_environment()]


def _marker(name: str) -> str:
    return os.path.join(folder("state"), "told", f"unwatched-{name}")
