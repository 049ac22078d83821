"""Where opencode keeps its files, and the instruction files that it loads."""

from __future__ import annotations

import os
import re

from selfsense.base import files
from selfsense.base.repository import repository_root
from selfsense.rules.instruction_files import Loading, upwards

NAMES = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")  # the first that is found displaces the others
SETTINGS = ("opencode.json", "opencode.jsonc")
# Its settings may have comments, and a hook has no library for those.
LISTED = r'(?m)^(?!\s*//).*?"instructions"\s*:\s*\[([^]]*)\]'


def config_folder() -> str:
    return _folder("XDG_CONFIG_HOME", "~/.config")


def database_path() -> str:
    data = _folder("XDG_DATA_HOME", "~/.local/share")
    return os.path.join(data, os.environ.get("OPENCODE_DB") or "opencode.db")


def _folder(variable: str, usual: str) -> str:
    return os.path.join(os.environ.get(variable) or os.path.expanduser(usual), "opencode")


def digest_of_variables() -> str:
    """Of those that can lead it to another provider."""
    routing = ("OPENCODE_CONFIG", "XDG_CONFIG_HOME", "XDG_DATA_HOME")
    names = [name for name in os.environ if name.startswith(routing) or name.endswith("_BASE_URL")]
    return files.digest(str(sorted((name, os.environ[name]) for name in names)))


class Instructions(Loading):
    def at_start(self) -> list[str]:
        in_project = [[os.path.join(each, name) for each in self._folders()] for name in _names()]
        found = next((each for each in in_project if any(map(os.path.isfile, each))), in_project[0])
        own = [os.path.join(config_folder(), NAMES[0])]
        if not os.path.isfile(own[0]) and NAMES[1] in _names():
            own.append(os.path.expanduser("~/.claude/CLAUDE.md"))
        return [*found, *own, *self._listed()]

    def of_subfolder(self, folder: str) -> list[str]:
        return list(filter(os.path.isfile, (os.path.join(folder, name) for name in _names())))[:1]

    def is_likely(self) -> bool:
        return os.path.isdir(config_folder())

    def is_general(self, path: str) -> bool:
        return os.path.basename(path) in NAMES

    def settings(self) -> list[str]:
        return [
            *self.project_settings(),
            *(os.path.join(config_folder(), each) for each in SETTINGS),
        ]

    def project_settings(self) -> list[str]:
        places = [
            os.path.join(each, below) for each in self._folders() for below in ("", ".opencode")
        ]
        return [os.path.join(place, name) for place in places for name in SETTINGS]

    def _folders(self) -> list[str]:
        return upwards(self.project, repository_root(self.project) or "")

    def _listed(self) -> list[str]:
        text = "\n".join(
            files.read(path).decode("utf-8-sig", "replace") for path in self.settings()
        )
        if '"instructions"' not in text:
            return []
        from glob import escape, glob

        named = re.findall(r'"([^"]+)"', " ".join(re.findall(LISTED, text)))
        places = [os.path.join(escape(self.project), os.path.expanduser(each)) for each in named]
        return [path for place in places for path in sorted(glob(place, recursive=True))]


def _names() -> tuple[str, ...]:
    is_off = os.environ.get("OPENCODE_DISABLE_CLAUDE_CODE", "").lower() in ("1", "true")
    return (NAMES[0], NAMES[2]) if is_off else NAMES
