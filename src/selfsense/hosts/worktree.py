"""Asking git about the project. If git is missing, slow or refuses, the answer is None."""

from __future__ import annotations

import os

from selfsense.base.files import first_line
from selfsense.base.processes import output_of
from selfsense.config.locate import git_folder, repository_root

PATIENCE = 3  # seconds
# A cloned repository's own settings must not be able to start a program.
SAFE_SETTINGS = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
BRANCH_PREFIX = "ref: refs/heads/"


def git(folder: str, *words: str) -> str | None:
    quietly = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
    output = output_of(["git", "-C", folder, *SAFE_SETTINGS, *words], quietly, PATIENCE)
    return None if output is None else output.decode("utf-8", "replace")


def uncommitted(folder: str, paths: list[str], *options: str) -> list[tuple[str, str]] | None:
    """The two-letter state and the absolute path of each file that differs from the last commit."""
    root = repository_root(folder)
    if root is None:
        return None
    listed = git(folder, "status", "--porcelain", "-z", "--no-renames", *options, "--", *paths)
    if listed is None:
        return None
    entries = filter(None, listed.split("\0"))
    return [(entry[:2], os.path.join(root, entry[3:])) for entry in entries]


def branch(folder: str) -> str:
    """Read from the disk, since starting git would cost a tool's hook too much."""
    root = repository_root(folder)
    if root is None:
        return ""
    head = first_line(os.path.join(git_folder(root), "HEAD"))
    return head.removeprefix(BRANCH_PREFIX) if head.startswith(BRANCH_PREFIX) else ""


def relative(path: str, project: str) -> str:
    """As the ledger names a file."""
    return (
        os.path.normpath(path)
        .replace("\\", "/")
        .removeprefix(project.replace("\\", "/").rstrip("/") + "/")
    )
