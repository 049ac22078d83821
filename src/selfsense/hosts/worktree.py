"""Asking git about the project."""

from __future__ import annotations

import os
import time

from selfsense.base.files import first_line
from selfsense.base.processes import NoAnswer, output_of
from selfsense.config.locate import git_folder, repository_root

# A cloned repository's own settings must not be able to start a program.
SAFE_SETTINGS = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
QUIETLY = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
BRANCH_PREFIX = "ref: refs/heads/"


class Git:
    """All its questions together get so many seconds. Each may raise NoAnswer."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    def ask(self, folder: str, *words: str) -> str | None:
        """None if git refuses, as it does for a ref that does not exist."""
        command = ["git", "-C", folder, *SAFE_SETTINGS, *words]
        output = output_of(command, QUIETLY, self.deadline - time.monotonic())
        return None if output is None else output.decode("utf-8", "replace")

    def uncommitted(
        self, folder: str, paths: list[str], *options: str
    ) -> list[tuple[str, str]] | None:
        """The two-letter state and the absolute path of each file that differs from HEAD.

        None outside a repository.
        """
        root = repository_root(folder)
        if root is None or not os.path.isdir(folder):
            return None
        words = ("status", "--porcelain", "-z", "--no-renames", *options, "--", *paths)
        listed = self.ask(folder, *words)
        if listed is None:
            raise NoAnswer("`git status` failed")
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
