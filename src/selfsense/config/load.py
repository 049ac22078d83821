"""Settings for a hook: the defaults, and over them what HARNESS.md last compiled to."""

from __future__ import annotations

import os
import time

from selfsense import __version__
from selfsense.base import files
from selfsense.base.system import folder
from selfsense.config import locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.config.schema import Settings

DEFAULTS = os.path.join(os.path.dirname(__file__), "defaults.json")
RETRY_SECONDS = 60  # looking for the libraries is too slow to do in every hook
MOST_PROBLEMS_TOLD = 5
NEEDS_LIBRARIES = (
    "HARNESS.md needs libraries that are not installed, so the rules are silent. "
    "Run /selfsense setup to install them."
)


class Values:
    """Stands in for a pydantic model, which a hook cannot afford to import."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.__dict__.update(values)


def load(project: str) -> tuple[Settings | None, list[str]]:
    """The settings (None if they cannot be compiled), and whatever is wrong with them."""
    sources = [locate.user_file() or "", locate.project_file(project) or ""]
    compiled = _compiled(sources)
    if compiled["changed"] is None:
        return None, [NEEDS_LIBRARIES]
    blocks = {}
    for name, defaults in files.read_json(DEFAULTS).items():
        blocks[name] = Values(defaults | compiled["changed"].get(name, {}))
    settings: Any = Values(blocks)
    return settings, compiled["problems"]


def untold(problems: list[str], project: str) -> str:
    """A note for the person, the first time that these problems are seen."""
    if not problems:
        return ""
    marker = os.path.join(folder("state"), "told", files.digest(f"{project}{problems}"))
    if not files.claim(marker):
        return ""
    lines = problems[:MOST_PROBLEMS_TOLD]
    if left_out := len(problems) - len(lines):
        lines.append(f"and {left_out} more; see selfsense doctor")
    return "\n".join(f"selfsense: {line}" for line in lines)


def _compiled(sources: list[str]) -> dict[str, Any]:
    if not any(sources):
        return {"changed": {}, "problems": []}
    stamp = [__version__, *map(_file_stamp, filter(None, sources))]
    path = os.path.join(folder("cache"), "settings", files.digest("\n".join(sources)) + ".json")
    if cached := _read_cache(path, stamp):
        return cached
    compiled = _compile(sources)
    entry = compiled | {"stamp": stamp, "retry": time.time() + RETRY_SECONDS}
    try:
        files.replace(path, files.to_json(entry))
    except OSError:
        pass  # the next hook compiles them again
    return compiled


def _file_stamp(path: str) -> str:
    status = os.stat(path)
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"


def _read_cache(path: str, stamp: list[str]) -> dict[str, Any] | None:
    try:
        cached: dict[str, Any] = files.read_json(path)
        if cached["stamp"] != stamp or not isinstance(cached["problems"], list):
            return None
        if isinstance(cached["changed"], dict) or time.time() < cached["retry"]:
            return cached
    except (OSError, ValueError, LookupError, TypeError):
        pass
    return None


def _compile(sources: list[str]) -> dict[str, Any]:
    if not any(map(_may_hold_blocks, filter(None, sources))):
        return {"changed": {}, "problems": []}
    from selfsense.base import libraries

    return libraries.ask("settings", *sources) or {"changed": None, "problems": []}


def _may_hold_blocks(path: str) -> bool:
    """Other tools keep a HARNESS.md too; theirs needs no libraries to be passed over."""
    try:
        with open(path, "rb") as file:
            data = file.read(locate.LARGEST + 1)
    except OSError:
        return True  # compiling it names the cause
    data = data.replace(b"\0", b"")  # so that a heading is found in UTF-16 too
    words = b" ".join(data.lower().replace(b"-", b" ").replace(b"_", b" ").split())
    return any(title.lower().encode() in words for title in locate.BLOCKS.values())
