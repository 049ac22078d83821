"""The files of a workspace that OpenClaw gives its model."""

from __future__ import annotations

import os

from selfsense.rules.loading import Loading

NAMES = ("AGENTS.md", "SOUL.md", "IDENTITY.md", "USER.md", "MEMORY.md")


class Instructions(Loading):
    def at_start(self) -> list[str]:
        return [os.path.join(self.project, name) for name in NAMES]

    def is_likely(self) -> bool:
        return os.path.isfile(os.path.join(self.project, "SOUL.md"))
