"""The reservoir's only memory: empty files, whose modification time is when they expire."""

from __future__ import annotations

import os
import time

from selfsense.base import files
from selfsense.base.system import folder

GRACE_SECONDS = 5  # a marker that is being made has no expiry yet


def make(name: str, expiry: float) -> bool:
    """True for the one caller that made it."""
    if not files.claim(_path(name)):
        return False
    os.utime(_path(name), (expiry, expiry))
    return True


def rename(name: str, new_name: str, expiry: float) -> None:
    try:
        os.replace(_path(name), _path(new_name))
        os.utime(_path(new_name), (expiry, expiry))
    except FileNotFoundError:
        pass  # another hook got there first


def live(prefix: str = "") -> set[str]:
    """The names that begin so. Those that have expired are deleted on the way."""
    names = set()
    for path in files.listing(_folder()):
        name = os.path.basename(path)
        if not name.startswith(prefix):
            continue
        if _has_expired(path):
            files.remove(path)
        else:
            names.add(name)
    return names


def _has_expired(path: str) -> bool:
    try:
        return os.path.getmtime(path) < time.time() - GRACE_SECONDS
    except OSError:
        return True


def _folder() -> str:
    return os.path.join(folder("state"), "reservoir")


def _path(name: str) -> str:
    return os.path.join(_folder(), name)
