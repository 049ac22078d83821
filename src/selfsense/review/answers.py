"""What a model has answered, kept by the prompt. The prompt itself is not kept."""

from __future__ import annotations

import hashlib
import os
import time
from contextlib import suppress

from selfsense.base import files
from selfsense.base.fields import string
from selfsense.base.system import folder

VERSION = 1
SECONDS_A_DAY = 24 * 3600


def place() -> str:
    return os.path.join(folder("cache"), "answers")


def recall(question: str) -> str:
    stored = files.read_sealed(_path(question))
    return string(stored.get("answer")) if stored.get("version") == VERSION else ""


def keep(question: str, answer: str) -> None:
    files.keep_sealed(_path(question), {"version": VERSION, "answer": answer})


def forget(question: str) -> None:
    files.remove(_path(question))


def expire(days: int) -> None:
    for path in files.listing(place()):
        with suppress(OSError):
            if time.time() - os.stat(path).st_mtime > days * SECONDS_A_DAY:
                files.remove(path)


def _path(question: str) -> str:
    name = hashlib.sha256(question.encode(errors="replace")).hexdigest()[:32]
    return os.path.join(place(), f"{name}.json")
