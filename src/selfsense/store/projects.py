"""What is remembered about a project from one session to the next. Its worktrees share it."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.lock import Lock
from selfsense.base.repository import main_checkout
from selfsense.base.system import folder
from selfsense.facts.project import Project

VERSION = 1


class Changing:
    """`with Changing(folder) as memory:` saves it afterwards, unless a later release wrote it."""

    def __init__(self, project: str) -> None:
        self.path = _path(project)
        self.lock = Lock(f"{self.path}.lock")

    def __enter__(self) -> Project:
        self.lock.take()  # without it, at worst one session's news is lost
        self.version, self.memory = _read(self.path)
        return self.memory

    def __exit__(self, error: object, *_: object) -> None:
        try:
            if error is None and self.version <= VERSION:
                files.replace(
                    self.path, files.to_json({"version": VERSION, **self.memory.stored()})
                )
        finally:
            self.lock.release()


def read(project: str) -> Project:
    return _read(_path(project))[1]


def _read(path: str) -> tuple[int, Project]:
    try:
        stored = files.read_json(path)
        version = int(stored.pop("version"))
        return version, Project.load(stored if version <= VERSION else {})
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return VERSION, Project()


def _path(project: str) -> str:
    return os.path.join(folder("state"), "projects", f"{files.digest(main_checkout(project))}.json")
