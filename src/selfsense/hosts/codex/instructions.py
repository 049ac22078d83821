"""The instruction files that Codex loads. A test holds this to the real one."""

from __future__ import annotations

import os
import re
from functools import cached_property

from selfsense.base.repository import repository_root
from selfsense.hosts.codex.rollout import codex_home
from selfsense.rules.instruction_files import Loading, has_text, upwards

OVERRIDE, USUAL = "AGENTS.override.md", "AGENTS.md"
USUAL_LIMIT = 32 * 1024  # bytes, for all of a project's files together
# Python 3.10 cannot read TOML, and a hook has no library. These two keys stand before any table.
LIMIT = r"(?m)^ *project_doc_max_bytes *= *(\d[\d_]{0,15})"
OTHER_NAMES = r"(?m)^ *project_doc_fallback_filenames *= *\[([^]]*)\]"


class Instructions(Loading):
    bytes_used = 0

    def at_start(self) -> list[str]:
        """One for each folder from the repository's top down, and the person's own."""
        folders = upwards(self.project, repository_root(self.project) or self.project)
        own = os.path.join(codex_home(), OVERRIDE)
        return [
            *map(self._file_in, reversed(folders)),
            own if has_text(own) else os.path.join(codex_home(), USUAL),
        ]

    def is_general(self, path: str) -> bool:
        return os.path.dirname(path) != codex_home()

    def settings(self) -> list[str]:
        return [
            os.path.join(self.project, ".codex", "config.toml"),
            os.path.join(codex_home(), "config.toml"),
        ]

    def loaded_part(self, path: str, text: str) -> str:
        if os.path.dirname(path) == codex_home():
            return text
        limit = int(self._setting(LIMIT).replace("_", "") or USUAL_LIMIT)
        part = text.encode(errors="surrogateescape")[: max(0, limit - self.bytes_used)]
        self.bytes_used += len(part)
        return part.decode(errors="surrogateescape")

    def _file_in(self, folder: str) -> str:
        """In a project, even an empty one stands in for the next."""
        usual = [os.path.join(folder, name) for name in (OVERRIDE, USUAL)]
        if present := list(filter(os.path.isfile, usual)):
            return present[0]
        names = [each.strip("\"' \r\n") for each in self._setting(OTHER_NAMES).split(",")]
        others = [os.path.join(folder, name) for name in names]
        return next(filter(os.path.isfile, others), usual[-1])

    def _setting(self, pattern: str) -> str:
        if "project_doc" not in self._top_level:
            return ""
        found = re.search(pattern, self._top_level)
        return found[1] if found else ""

    @cached_property
    def _top_level(self) -> str:
        texts = []
        for path in filter(os.path.isfile, self.settings()):
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                texts.append(f"\n{file.read()}".partition("\n[")[0])
        return "".join(texts)
