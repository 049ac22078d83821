"""The instruction files that Claude Code would load. A test holds this to the real one.

It is for where the host has not said: outside a session, and until its first report in one.
"""

from __future__ import annotations

import os
from functools import cached_property

from selfsense.base import files
from selfsense.base.record import mapping
from selfsense.base.system import portable
from selfsense.hosts.claude_code.environment import config_folder, is_on, settings_paths
from selfsense.rules.instruction_files import Loading, has_text, markdown_under, upwards

OWN_NAMES = ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md"), "CLAUDE.local.md")
COMMON_NAMES = ("AGENTS.md", os.path.join(".claude", "AGENTS.md"))  # only in place of those
RULES = os.path.join(".claude", "rules")


class Instructions(Loading):
    import_hops = 4

    def at_start(self) -> list[str]:
        if is_on("CLAUDE_CODE_DISABLE_CLAUDE_MDS"):
            return []
        names = OWN_NAMES if self._has_own else OWN_NAMES + COMMON_NAMES
        return [
            *(path for folder in self._folders for path in _in(folder, names)),
            os.path.join(config_folder(), "CLAUDE.md"),
            *markdown_under(os.path.join(config_folder(), "rules")),
        ]

    def is_general(self, path: str) -> bool:
        return not self.may_be_scoped(path) and not path.endswith(".local.md")

    def of_subfolder(self, folder: str) -> list[str]:
        if is_on("CLAUDE_CODE_DISABLE_CLAUDE_MDS"):
            return []
        own = _in(folder, OWN_NAMES)
        common = [os.path.join(folder, name) for name in COMMON_NAMES]
        if not any(map(os.path.isfile, common)) or self._has_own:
            return own
        return own if any(map(has_text, own[: len(OWN_NAMES)])) else own + common

    def settings(self) -> list[str]:
        return list(settings_paths(self.project).values())

    def may_be_scoped(self, path: str) -> bool:
        return os.sep + RULES + os.sep in path or _is_the_persons(path)

    def is_excluded(self, path: str) -> bool:
        from selfsense.rules import patterns

        return any(patterns.covers(each, portable(path)) for each in self._excludes)

    def may_import(self, path: str, importer: str) -> bool:
        """It asks the person before a project's file brings in one from elsewhere."""
        if path.startswith(self.project + os.sep) or _is_the_persons(importer):
            return True
        folder = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~")
        projects = mapping(files.read_object(os.path.join(folder, ".claude.json")).get("projects"))
        known = [mapping(projects.get(portable(each))) for each in self._folders]
        return any(each.get("hasClaudeMdExternalIncludesApproved") for each in known)

    @cached_property
    def _folders(self) -> list[str]:
        return upwards(self.project)

    @cached_property
    def _has_own(self) -> bool:
        paths = [os.path.join(folder, name) for folder in self._folders for name in OWN_NAMES]
        return any(has_text(path) and not _is_the_persons(path) for path in paths)

    @cached_property
    def _excludes(self) -> list[str]:
        lists = [files.read_object(path).get("claudeMdExcludes") for path in self.settings()]
        listed = [each for found in lists if isinstance(found, list) for each in found]
        return [each for each in listed if isinstance(each, str) and "/" in each]


def _in(folder: str, names: tuple[str, ...]) -> list[str]:
    named = [os.path.join(folder, name) for name in names]
    return named + markdown_under(os.path.join(folder, RULES))


def _is_the_persons(path: str) -> bool:
    return path.startswith(os.path.join(config_folder(), ""))
