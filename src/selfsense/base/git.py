"""The one way in which git is run. It only reads, and takes none of git's locks."""

from __future__ import annotations

import time

from selfsense.base import processes

# A repository's own settings must not be able to start a program, or to dress up the output.
SETTINGS = (
    "core.fsmonitor=false",
    "log.showSignature=false",
    "core.quotePath=false",
    "color.ui=false",
)
VARIABLES = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}


class Git:
    """All its questions together get so many seconds. Each may raise `processes.NoAnswer`."""

    def __init__(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    def run(self, folder: str, *words: str) -> processes.Finished:
        settings = [word for setting in SETTINGS for word in ("-c", setting)]
        command = ["git", "-C", folder, *settings, *words]
        return processes.run(command, VARIABLES, self.deadline - time.monotonic())

    def ask(self, folder: str, *words: str) -> str | None:
        """None if git refuses, as it does for a ref that does not exist."""
        finished = self.run(folder, *words)
        return None if finished.failed else finished.output.decode("utf-8", "replace")
