"""Where Codex keeps its own files."""

from __future__ import annotations

import os


def home() -> str:
    chosen = os.environ.get("CODEX_HOME")
    return os.path.realpath(chosen) if chosen else os.path.expanduser("~/.codex")
