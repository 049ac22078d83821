"""Settings for a hook: the defaults, and on top of them whatever HARNESS.md compiled to when it last changed."""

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

RETRY_SECONDS = 60
BLIND = "HARNESS.md needs libraries that are not installed, so the rules are silent. Run /selfsense setup to install them."


class Values:
    def __init__(self, values: dict[str, Any]) -> None:
        self.__dict__.update(values)


def load(project: str) -> tuple[Settings | None, list[str]]:
    """The settings (None if they cannot be compiled), and whatever is wrong with them."""
    sources = [locate.user_file() or "", locate.project_file(project) or ""]
    compiled = _compiled(sources) if any(sources) else {"changed": {}, "problems": []}
    if compiled["changed"] is None:
        return None, [BLIND]
    defaults = files.read_json(os.path.join(os.path.dirname(__file__), "defaults.json"))
    settings: Any = Values(
        {name: Values(keys | compiled["changed"].get(name, {})) for name, keys in defaults.items()}
    )
    return settings, compiled["problems"]


def untold(problems: list[str], project: str) -> str:
    """A note for the person, the first time that these problems are seen."""
    if not problems or not files.claim(
        os.path.join(folder("state"), "told", files.digest(f"{project}{problems}"))
    ):
        return ""
    more = [f"and {len(problems) - 5} more; see selfsense doctor"] * (len(problems) > 5)
    return "\n".join(f"selfsense: {problem}" for problem in problems[:5] + more)


def _compiled(sources: list[str]) -> dict[str, Any]:
    stamp = [
        __version__,
        *(
            f"{(s := os.stat(path)).st_mtime_ns} {s.st_ctime_ns} {s.st_size}"
            for path in sources
            if path
        ),
    ]
    cached = os.path.join(folder("cache"), "settings", files.digest("\n".join(sources)) + ".json")
    try:
        compiled: dict[str, Any] = files.read_json(cached)
        usable = isinstance(compiled["changed"], dict) or time.time() < compiled["retry"]
        if compiled["stamp"] == stamp and usable and isinstance(compiled["problems"], list):
            return compiled
    except (OSError, ValueError, LookupError, TypeError):
        pass
    compiled = {"changed": {}, "problems": []}
    if any(map(_may_hold_blocks, filter(None, sources))):
        from selfsense.base import libraries

        compiled = libraries.ask("settings", *sources) or {"changed": None, "problems": []}
    try:
        files.replace(
            cached, files.to_json(compiled | {"stamp": stamp, "retry": time.time() + RETRY_SECONDS})
        )
    except OSError:
        pass
    return compiled


def _may_hold_blocks(path: str) -> bool:
    """Other tools keep a HARNESS.md too; theirs needs no libraries to be passed over."""
    try:
        with open(path, "rb") as file:
            data = file.read(locate.LARGEST + 1).replace(b"\0", b"").lower()
    except OSError:
        return True  # compiling it names the cause
    words = b" ".join(data.replace(b"-", b" ").replace(b"_", b" ").split())
    return any(title.lower().encode() in words for title in locate.BLOCKS.values())
