"""The one way in which git is run. It only reads, and takes none of git's locks."""

from __future__ import annotations

import os
import time

from selfsense.base import processes

# A repository's own settings must not be able to start a program, or to dress up the output.
SETTINGS = (
    "core.fsmonitor=false",
    "log.showSignature=false",
    "core.quotePath=false",
    "color.ui=false",
    "protocol.allow=never",  # a partial clone would fetch what it lacks
    "status.relativePaths=false",
)
FILTER_OFF = ("clean=", "process=", "required=false")
VARIABLES = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    # We say how each path is meant, whatever the session's environment prefers.
    **{f"GIT_{way}_PATHSPECS": "0" for way in ("LITERAL", "GLOB", "NOGLOB", "ICASE")},
}


class Git:
    """All its questions together get so many seconds. Each may raise `processes.NoAnswer`."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.seconds_used = 0.0
        self._filters: dict[str, list[str]] = {}

    def run(
        self, folder: str, *words: str, given: str = "", variables: dict[str, str] | None = None
    ) -> processes.Finished:
        command = ["git", "-C", folder, *processes.each_after("-c", SETTINGS), *words]
        variables = VARIABLES | (variables or {})
        began = time.monotonic()
        try:
            return processes.run(
                command, variables, self.seconds - self.seconds_used, os.fsencode(given)
            )
        finally:
            self.seconds_used += time.monotonic() - began

    def ask(self, folder: str, *words: str) -> str | None:
        """None if git refuses, as it does for a ref that does not exist."""
        finished = self.run(folder, *words)
        return None if finished.failed else finished.output.decode("utf-8", "replace")

    def filters(self, folder: str) -> list[str]:
        """The names of those that are set up, such as `lfs`."""
        if folder not in self._filters:
            listed = self.run(folder, "config", "-z", "--name-only", "--get-regexp", r"^filter\.")
            keys = filter(None, os.fsdecode(listed.output).split("\0"))
            names = {key.removeprefix("filter.").rpartition(".")[0] for key in keys}
            self._filters[folder] = sorted(names)
        return self._filters[folder]

    def without_filters(self, folder: str) -> list[str]:
        """Options for a question that makes git read a file, which it would pass through one."""
        names = self.filters(folder)
        if any("=" in name for name in names):
            raise processes.NoAnswer("it has a filter that cannot be switched off")
        settings = [f"filter.{name}.{switch}" for name in names for switch in FILTER_OFF]
        return processes.each_after("-c", settings)
