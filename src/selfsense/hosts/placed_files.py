"""The skills and agents as an installer places them, and the record of which files are ours."""

import hashlib
import json
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from selfsense.base import bundle, user_files
from selfsense.base.libraries import RUN
from selfsense.base.system import portable

PLUGIN_COMMAND = 'sh "${CLAUDE_PLUGIN_ROOT}/hooks/selfsense"'
MANIFEST = "selfsense-files.json"
VERSION = 1


def direct_command() -> str:
    """Runs this very installation, whatever is on PATH."""
    return shlex.join([portable(sys.executable), "-E", portable(RUN)])


def texts(command: str) -> dict[str, str]:
    """Each file by its path under the host's folder, calling `command` and not the launcher."""
    skills = (bundle.ROOT / "skills").rglob("*.md")
    agents = (bundle.ROOT / "agents").glob("*.md")
    found = {}
    for path in sorted([*skills, *agents]):
        name = path.relative_to(bundle.ROOT).as_posix()
        found[name] = _outside_the_plugin(path.read_text(encoding="utf-8"), command)
    return found


def _outside_the_plugin(text: str, command: str) -> str:
    """There, agents have no prefix and the plugin's variables are not set."""
    text = text.replace("agent: selfsense:", "agent: ")
    if command == "selfsense":
        text = text.replace(f"`selfsense` below stands for `{PLUGIN_COMMAND}`.\n\n", "")
    lines = text.replace(PLUGIN_COMMAND, command).splitlines(keepends=True)
    return "".join(line for line in lines if "${CLAUDE_PLUGIN_" not in line)


@dataclass
class Placed:
    """What is in a host's folder, and for which scopes. A file that the user changed is theirs."""

    folder: Path
    scopes: list[str]
    digests: dict[str, str]

    @classmethod
    def read(cls, folder: Path) -> "Placed":
        try:
            stored = json.loads((folder / MANIFEST).read_bytes())
            listed = stored["files"].items()
            # A project's manifest comes with a clone, so it must not name files elsewhere.
            known = {name: digest for name, digest in listed if _is_skill_or_agent(name)}
            return cls(folder, list(stored["scopes"]), known)
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            return cls(folder, [], {})

    def is_ours(self, name: str) -> bool:
        path = self.folder / name
        return path.is_file() and self.digests.get(name) == _digest(path.read_bytes())

    def theirs(self, wanted: dict[str, str]) -> list[str]:
        return [name for name in wanted if (self.folder / name).exists() and not self.is_ours(name)]

    def outdated(self, wanted: dict[str, str]) -> list[str]:
        theirs = self.theirs(wanted)
        differing = [name for name, text in wanted.items() if not self._is_current(name, text)]
        return [name for name in differing if name not in theirs]

    def place(self, scope: str, wanted: dict[str, str]) -> None:
        """The record comes first, so that `uninstall` knows the files after an interruption."""
        outdated = self.outdated(wanted)
        for name in outdated:
            (self.folder / name).unlink(missing_ok=True)
            self.digests[name] = _digest(wanted[name].encode())
        self.scopes = sorted({*self.scopes, scope})
        self._save()
        for name in outdated:
            user_files.write(self.folder / name, wanted[name])

    def removable(self, scope: str) -> list[str]:
        if self.scopes != [scope]:
            return []
        return [name for name in self.digests if self.is_ours(name)]

    def remove(self, scope: str) -> None:
        for name in self.removable(scope):
            (self.folder / name).unlink()
        for name in self.digests if self.scopes == [scope] else []:
            self._remove_empty_folders_above(name)
        self.scopes = [other for other in self.scopes if other != scope]
        self._save()

    def _is_current(self, name: str, text: str) -> bool:
        return self.is_ours(name) and self.digests[name] == _digest(text.encode())

    def _remove_empty_folders_above(self, name: str) -> None:
        depth = name.count("/")
        for parent in (self.folder / name).parents[:depth]:
            if parent.is_dir() and not parent.is_symlink() and not any(parent.iterdir()):
                parent.rmdir()

    def _save(self) -> None:
        if not self.scopes:
            (self.folder / MANIFEST).unlink(missing_ok=True)
            return
        stored = {"version": VERSION, "scopes": self.scopes, "files": self.digests}
        user_files.write(self.folder / MANIFEST, json.dumps(stored, indent=2) + "\n")


def _is_skill_or_agent(name: str) -> bool:
    return name.startswith(("skills/", "agents/")) and ".." not in name


def _digest(data: bytes) -> str:
    """Git may change the line ends of a file that nobody has edited."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()
