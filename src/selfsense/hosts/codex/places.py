"""Where Codex keeps its own files, and where it looks for the person's instructions."""

from __future__ import annotations

import os

from selfsense.base.repository import repository_root


def home() -> str:
    chosen = os.environ.get("CODEX_HOME")
    return os.path.realpath(chosen) if chosen else os.path.expanduser("~/.codex")


def instruction_files(project: str) -> list[str]:
    """One for each folder from the project's up to the repository's top, and the person's own."""
    folders = [os.path.abspath(project)]
    top = repository_root(project) or folders[0]
    while folders[-1] != top:
        folders.append(os.path.dirname(folders[-1]))
    return [_instruction_file(folder) for folder in (*folders, home())]


def _instruction_file(folder: str) -> str:
    override = os.path.join(folder, "AGENTS.override.md")
    return override if os.path.isfile(override) else os.path.join(folder, "AGENTS.md")
