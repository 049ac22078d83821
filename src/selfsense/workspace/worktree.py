"""The files that differ from HEAD."""

from __future__ import annotations

import os

from selfsense.base.git import Git
from selfsense.base.processes import NoAnswer
from selfsense.base.repository import repository_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.events import Start

PATIENCE_AT_START = 3  # seconds


def add_changes(event: Start, project: str) -> None:
    try:
        listed = uncommitted(Git(PATIENCE_AT_START), project, [":/"], "--untracked-files=normal")
        event.changed = [relative(path, project) for _, path in listed or []]
    except NoAnswer:
        event.is_unknown = True


def uncommitted(
    git: Git, folder: str, paths: list[str], *options: str
) -> list[tuple[str, str]] | None:
    """The two-letter state and the absolute path of each. None outside a repository."""
    root = repository_root(folder)
    if root is None or not os.path.isdir(folder):
        return None
    listed = git.ask(folder, "status", "--porcelain", "-z", "--no-renames", *options, "--", *paths)
    if listed is None:
        raise NoAnswer("`git status` failed")
    entries = filter(None, listed.split("\0"))
    return [(entry[:2], os.path.join(root, entry[3:])) for entry in entries]


def relative(path: str, project: str) -> str:
    """As the ledger names a file."""
    return (
        os.path.normpath(path)
        .replace("\\", "/")
        .removeprefix(project.replace("\\", "/").rstrip("/") + "/")
    )
