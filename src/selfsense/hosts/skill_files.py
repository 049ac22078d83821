"""Finding a loaded skill's text in its file, so that a finding can name the line."""

from __future__ import annotations

import os

from selfsense.engine.events import SkillLoad

LARGEST = 100_000


def load(name: str, path: str, body: str | None = None) -> SkillLoad | None:
    """With no `body`, the whole file; None if there is neither."""
    text = ""
    if os.path.isfile(path):
        try:
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                text = file.read(LARGEST)
        except OSError:
            pass
    if body is None:
        return SkillLoad(name, path, text, 1) if text else None
    body = body[:LARGEST].lstrip("\r\n")
    lines, opening = text.split("\n"), body.partition("\n")[0].rstrip("\r")
    return SkillLoad(name, path, body, lines.index(opening) + 1 if opening and opening in lines else 0)
