"""A lock between processes, which a dead one cannot go on holding."""

from __future__ import annotations

import os
import time

from selfsense.base import files
from selfsense.base.system import try_lock

PATIENCE = 1.0  # seconds


class Lock:
    def __init__(self, path: str) -> None:
        self.path = path

    def __enter__(self) -> bool | None:
        return self.take()

    def __exit__(self, *_: object) -> None:
        self.release()

    def take(self) -> bool | None:
        """Whether it came in time; None if this file system has no locks."""
        self.descriptor = files.private(self.path, os.O_CREAT | os.O_RDWR)
        deadline = time.monotonic() + PATIENCE
        while (taken := try_lock(self.descriptor)) is False and time.monotonic() < deadline:
            time.sleep(0.004)
        return taken

    def release(self) -> None:
        os.close(self.descriptor)
