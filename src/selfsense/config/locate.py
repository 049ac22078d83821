"""Where the HARNESS.md files are, and what our blocks in them are called."""

from __future__ import annotations

import os

from selfsense.base.repository import repository_root
from selfsense.base.system import folder

BLOCKS = {
    "states": "Cognitive states",
    "senses": "Proprioception",
    "checks": "Checks",
    "review": "Second reader",
    "reservoir": "Cognitive reservoir",
    "wip": "Session WIP",
}
OPT_IN_BLOCKS = ("reservoir", "wip")  # the heading alone turns these on
SPELLINGS = ("HARNESS.md", "harness.md", "Harness.md", "HARNESS.MD")
LARGEST = 1024 * 1024  # bytes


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


def read(path: str) -> str:
    if os.path.getsize(path) > LARGEST:
        raise ValueError("it is over 1 MB")
    with open(path, "rb") as file:
        text = file.read().decode("utf-8-sig", "surrogateescape")
    if "\0" in text:
        raise ValueError("it is UTF-16 or binary; save it as UTF-8")
    return text


def _file_in(place: str) -> str | None:
    for name in SPELLINGS:
        path = os.path.join(place, name)
        if os.path.isfile(path):
            return path
    return None
