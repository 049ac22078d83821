"""How a host finds the instruction files that it gives its model. Each host has its own kind."""

from __future__ import annotations

import os

MOST_FILES = 200


class Loading:
    import_hops = 0  # how far it follows `@path`

    def __init__(self, project: str) -> None:
        self.project = os.path.abspath(project)

    def at_start(self) -> list[str]:
        """They need not exist."""
        raise NotImplementedError

    def is_likely(self) -> bool:
        """Whether the host may be used here, where no session says so."""
        return True

    def of_subfolder(self, folder: str) -> list[str]:
        """Those that it loads once the agent has read a file in that folder or below."""
        return []

    def settings(self) -> list[str]:
        """The files whose content the other answers depend on."""
        return []

    def may_be_scoped(self, path: str) -> bool:
        """Whether `paths:` at its top keeps it back until such a file is read."""
        return False

    def is_excluded(self, path: str) -> bool:
        return False

    def may_import(self, path: str, importer: str) -> bool:
        return True

    def loaded_part(self, path: str, text: str) -> str:
        """It is asked once for each file, in their order."""
        return text

    def on_reading(self, path: str) -> list[str]:
        """The files of the subfolders above that one, if they exist."""
        found: list[str] = []
        folder = os.path.dirname(path)
        while folder.startswith(self.project + os.sep):
            found += filter(os.path.isfile, self.of_subfolder(folder))
            folder = os.path.dirname(folder)
        return found


def markdown_under(folder: str) -> list[str]:
    found = []
    for place, _, names in os.walk(folder):
        found += [os.path.join(place, name) for name in sorted(names) if name.endswith(".md")]
    return found[: MOST_FILES + 1]  # one more, so that the limit is reported


def upwards(folder: str, top: str = "") -> list[str]:
    """That folder and each one above it, as far as `top`."""
    folders = [folder]
    while folders[-1] != top and (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def has_text(path: str) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0
