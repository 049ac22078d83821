"""Finding a loaded skill's text in its file, so that a finding can name the line."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.ledger.events import SkillLoad

LARGEST = 100_000


def load(name: str, path: str, body: str | None = None) -> SkillLoad | None:
    """With no `body`, the whole file; None if there is neither."""
    text = text_of(path)
    if body is not None:
        body = body[:LARGEST].lstrip("\r\n")
        return SkillLoad(name=name, path=path, text=body, first_line=_first_line(body, text))
    if text:
        return SkillLoad(name=name, path=path, text=text, first_line=1)
    return None


def text_of(path: str) -> str:
    data = files.read(path) if os.path.isfile(path) else b""
    return data[:LARGEST].decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _first_line(body: str, text: str) -> int:
    lines = text.split("\n")
    opening = body.partition("\n")[0].rstrip("\r")
    if opening and opening in lines:
        return lines.index(opening) + 1
    return 0
