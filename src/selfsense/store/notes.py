"""The second reader's notes of a session, and the turn that is waiting to be read."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.engine import snapshots

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERSION = 1
NOTES, DUE = "notes", "due"


def read(session: str, ending: str) -> dict[str, Any]:
    """Nothing, if it is missing, damaged or of a later release."""
    return _read(f"{snapshots.stem(session)}.{ending}")


def write(session: str, ending: str, stored: dict[str, Any]) -> None:
    data = files.to_json(stored | {"version": VERSION})
    files.replace(f"{snapshots.stem(session)}.{ending}", files.sealed(data))


def remove(session: str) -> None:
    files.remove(f"{snapshots.stem(session)}.{NOTES}")


def take_due(session: str) -> dict[str, Any]:
    """Only one reader gets it."""
    taken = f"{snapshots.stem(session)}.{os.getpid()}.tmp"
    try:
        os.rename(f"{snapshots.stem(session)}.{DUE}", taken)
    except OSError:
        return {}
    stored = _read(taken)
    files.remove(taken)
    return stored


def _read(path: str) -> dict[str, Any]:
    stored = files.read_sealed(path)
    return stored if stored.pop("version", None) == VERSION else {}
