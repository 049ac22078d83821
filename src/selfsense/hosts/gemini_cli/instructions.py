"""Where Gemini CLI keeps its files, and the instruction files that it loads."""

from __future__ import annotations

import os
from functools import cached_property

from selfsense.base import files
from selfsense.base.record import mapping, string
from selfsense.base.repository import repository_root
from selfsense.rules.instruction_files import Loading, upwards

USUAL = "GEMINI.md"


def home() -> str:
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")


def digest_of_variables() -> str:
    """Of those that choose a provider or an account."""
    names = [
        name
        for name in os.environ
        if name.startswith(("GOOGLE_", "GEMINI_API_KEY", "GEMINI_CLI_HOME"))
    ]
    return files.digest(str(sorted((name, os.environ[name]) for name in names)))


class Instructions(Loading):
    import_hops = 5

    def at_start(self) -> list[str]:
        folders = [*upwards(self.project, repository_root(self.project) or self.project), home()]
        return [path for folder in folders for path in self.of_subfolder(folder)]

    def of_subfolder(self, folder: str) -> list[str]:
        return [os.path.join(folder, name) for name in self._names]

    def is_likely(self) -> bool:
        return os.path.isdir(home()) or os.path.isfile(os.path.join(self.project, USUAL))

    def settings(self) -> list[str]:
        """The project's come first."""
        return [
            os.path.join(each, "settings.json")
            for each in (os.path.join(self.project, ".gemini"), home())
        ]

    @cached_property
    def _names(self) -> list[str]:
        chosen = [
            mapping(files.read_object(path).get("context")).get("fileName")
            for path in self.settings()
        ]
        names = next(filter(None, chosen), USUAL)
        return list(filter(None, map(string, names if isinstance(names, list) else [names]))) or [
            USUAL
        ]
