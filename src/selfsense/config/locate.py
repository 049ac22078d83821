"""Where the HARNESS.md files are, and what our blocks in them are called."""

from __future__ import annotations

import os

from selfsense.base.system import folder

BLOCKS = {
    "states": "Cognitive states",
    "senses": "Proprioception",
    "reservoir": "Cognitive reservoir",
    "wip": "Session WIP",
}
SPELLINGS = ("HARNESS.md", "harness.md", "Harness.md", "HARNESS.MD")
LARGEST = 1024 * 1024  # bytes


def repository_root(start: str) -> str | None:
    here = os.path.abspath(start)
    while not os.path.exists(os.path.join(here, ".git")):
        parent = os.path.dirname(here)
        if parent == here:
            return None
        here = parent
    return here


def user_file() -> str | None:
    return _file_in(folder("config"))


def project_file(start: str) -> str | None:
    """The nearest one, from `start` up to the root of its repository."""
    here = os.path.abspath(start)
    top = repository_root(here) or here
    while here != top:
        if found := _file_in(here):
            return found
        here = os.path.dirname(here)
    return _file_in(top)


def _file_in(place: str) -> str | None:
    for name in SPELLINGS:
        path = os.path.join(place, name)
        if os.path.isfile(path):
            return path
    return None
