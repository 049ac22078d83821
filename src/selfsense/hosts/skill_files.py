"""Finding a loaded skill's text in its file, so that a finding can name the line."""

from __future__ import annotations

import os

from selfsense.ledger.events import SkillLoad

LARGEST = 100_000


def load(name: str, path: str, body: str | None = None) -> SkillLoad | None:
    """With no `body`, the whole file; None if there is neither."""
    text = _text_of(path)
    if body is not None:
        body = body[:LARGEST].lstrip("\r\n")
        return SkillLoad(name=name, path=path, text=body, first_line=_first_line(body, text))
    if text:
        return SkillLoad(name=name, path=path, text=text, first_line=1)
    return None


def is_ours(name: str, folders: list[str]) -> bool:
    """The person may have a skill of that name too. The first folder that has one decides."""
    for folder in folders:
        if text := _text_of(os.path.join(folder, "skills", name, "SKILL.md")):
            return "selfsense" in text
    return name == "selfsense"


def _text_of(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(LARGEST)
    except OSError:
        return ""


def _first_line(body: str, text: str) -> int:
    lines = text.split("\n")
    opening = body.partition("\n")[0].rstrip("\r")
    if opening and opening in lines:
        return lines.index(opening) + 1
    return 0
