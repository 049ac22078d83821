"""All the instruction files of a project, whichever host loads them, and when."""

from __future__ import annotations

import os

from selfsense.base.system import portable
from selfsense.engine.session import Session
from selfsense.hosts.table import HOSTS, Host
from selfsense.rules import instruction_files
from selfsense.rules.instruction_files import Found, InstructionFile, Loading
from selfsense.workspace.documents import folders_with_markdown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Survey:
    """With a session, of its host alone."""

    def __init__(self, project: str, session: Session | None = None) -> None:
        self.found = Found()
        self.hosts: dict[str, list[str]] = {}  # by a file's name, those that load it
        self.waiting: list[str] = []  # the names of those that the agent has not been given
        own = [host for host in HOSTS if session and session.host == host.name]
        self.asked = own or [host for host in HOSTS if host.instructions(project).is_likely()]
        folders = folders_with_markdown(project)
        for host in self.asked:
            self._ask(host, project, session.cursor.get("rules", {}) if session else {}, folders)

    def _ask(self, host: Host, project: str, noted: dict[str, Any], folders: list[str]) -> None:
        """A host's loading counts what it has read, so each search takes a new one."""
        reached = noted.get("reached", [])
        self._add(instruction_files.of_session(host.instructions(project), noted), host.title)
        now = instruction_files.find(host.instructions(project), reached)
        loading = host.instructions(project)
        later = {file.path: file.scope for file in now.kept_back} | _below(loading, folders)
        if later:
            found = instruction_files.find(loading, [*reached, *later])
            at_once = {file.path for file in now.loaded}
            found.loaded = [file for file in found.loaded if file.path not in at_once]
            self._add(found, host.title, later)

    def _add(self, found: Found, host: str, scopes: dict[str, list[str]] | None = None) -> None:
        self.found.problems += [each for each in found.problems if each not in self.found.problems]
        for file in found.loaded:
            same = self._known(file)
            if same is None:
                self.found.loaded.append(same := file)
                file.scope = file.scope or (scopes or {}).get(file.path, [])
                self.waiting += [file.name] if scopes else []
            hosts = self.hosts.setdefault(same.name, [])
            hosts += [] if host in hosts else [host]

    def _known(self, file: InstructionFile) -> InstructionFile | None:
        real = os.path.realpath(file.path)
        return next(
            (each for each in self.found.loaded if os.path.realpath(each.path) == real), None
        )

    def limit_of(self, name: str) -> str:
        """When the rules of that file hold, if not always."""
        if name in self.waiting:
            scope = next(file.scope for file in self.found.loaded if file.name == name)
            return f"once the agent has read {' or '.join(scope) or 'a file that brings it in'}"
        hosts = self.hosts.get(name, [])
        is_for_others = hosts and self.asked[0].title not in hosts
        return f"in {' and '.join(hosts)} only" if is_for_others else ""


def _below(loading: Loading, folders: list[str]) -> dict[str, list[str]]:
    return {
        path: [portable(os.path.relpath(folder, loading.project)) + "/**"]
        for folder in folders
        for path in filter(os.path.isfile, loading.of_subfolder(folder))
    }
