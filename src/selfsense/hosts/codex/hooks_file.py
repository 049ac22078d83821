"""Where Codex's hooks.json is, and what would make Codex ignore it."""

from __future__ import annotations

import codecs
from pathlib import Path

from selfsense.hosts.codex import places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json


KNOWN_KEYS = ("hooks", "description")


def path() -> Path:
    return Path(places.home(), "hooks.json")


def why_ignored(settings: Json) -> str:
    """What would make Codex drop the whole file, though it is sound JSON."""
    if path().exists() and path().read_bytes().startswith(codecs.BOM_UTF8):
        return f"Codex ignores {path()}, because it begins with a byte-order mark"
    for key in settings:
        if key not in KNOWN_KEYS:
            return f"Codex ignores {path()}, because it does not know the key {key!r}"
    return ""
