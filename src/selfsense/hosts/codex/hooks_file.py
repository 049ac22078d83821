"""Changing Codex's hooks.json so that the person's own hooks stay trusted.

Codex knows a trusted hook by the position of its group, so none of theirs may move up.
"""

import codecs
from pathlib import Path
from typing import Any

from selfsense.hosts import settings_file
from selfsense.hosts.codex import places
from selfsense.hosts.codex.wiring import Groups

Json = dict[str, Any]

VACANT: Json = {"hooks": []}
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


def rewired(settings: Json, ours: Groups) -> Json:
    """With these in place of whatever hooks of ours it had."""
    events = dict.fromkeys([*settings_file.our_hooks(settings), *ours])
    if not events:
        return settings
    hooks = dict(settings.get("hooks", {}))
    for event in events:
        hooks[event] = _groups(hooks.get(event, []), ours.get(event, []))
        if not hooks[event]:
            del hooks[event]
    return settings | {"hooks": hooks}


def _groups(present: list[Any], ours: list[Json]) -> list[Any]:
    groups = list(map(_without_ours, present))
    for group in ours:
        if VACANT in groups:
            groups[groups.index(VACANT)] = group
        else:
            groups.append(group)
    while groups[-1:] == [VACANT]:
        groups.pop()
    return groups


def _without_ours(group: object) -> Any:
    return next(iter(settings_file.without_our_handlers([group])), VACANT)
