"""What is remembered about a project from one session to the next. Its worktrees share it."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.record import Record
from selfsense.base.system import folder
from selfsense.config.locate import main_checkout

VERSION = 1
WRONG_TOO_OFTEN = 3


class Project(Record):
    version: int = VERSION
    wrong: dict[str, int] = {}  # how many messages of each check were marked wrong

    def demoted(self) -> list[str]:
        """The checks that go to the receipt here."""
        return [check for check, times in self.wrong.items() if times >= WRONG_TOO_OFTEN]


def read(project: str) -> Project:
    try:
        return Project.load(files.read_json(_path(project)))
    except (OSError, ValueError):
        return Project()


def write(project: str, memory: Project) -> None:
    files.replace(_path(project), files.to_json(memory))


def _path(project: str) -> str:
    return os.path.join(folder("state"), "projects", f"{files.digest(main_checkout(project))}.json")
