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
LARGEST = 1024 * 1024


def repository_root(start: str) -> str | None:
    here = os.path.abspath(start)
    while not os.path.exists(os.path.join(here, ".git")):
        if (parent := os.path.dirname(here)) == here:
            return None
        here = parent
    return here


def user_file() -> str | None:
    return _file_in(folder("config"))


def project_file(start: str) -> str | None:
    """The nearest one, from `start` up to the root of its repository."""
    here = os.path.abspath(start)
    top = repository_root(here) or here
    while not (found := _file_in(here)) and here != top:
        here = os.path.dirname(here)
    return found


def _file_in(place: str) -> str | None:
    return next(filter(os.path.isfile, (os.path.join(place, name) for name in SPELLINGS)), None)
