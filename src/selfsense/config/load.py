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
NOTHING: dict[str, Any] = {"changed": {}, "own": {}, "problems": []}
BLOCK_WORDS = ("cognitive", "propriocept", "wip", "reader")


class Values:
    """Stands in for a pydantic model, which a hook cannot afford to import."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.__dict__.update(values)


def load(project: str) -> tuple[Settings, list[str]]:
    """The settings, and whatever in the files is not applied."""
    compiled = _compiled(project)
    blocks = _over_defaults(compiled["changed"])
    settings: Any = Values({name: Values(values) for name, values in blocks.items()})
    return settings, compiled["problems"]


def loosened_guards(project: str) -> str:
    """A note for the person, if the project's file is laxer than their own."""
    compiled = _compiled(project)
    if compiled["changed"] == compiled["own"]:
        return ""
    from selfsense.config import trust

    laxer = trust.loosened(_over_defaults(compiled["own"]), _over_defaults(compiled["changed"]))
    return f"this project's HARNESS.md loosens a guard ({', '.join(laxer)})." if laxer else ""


def _over_defaults(changed: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {
        name: block | changed.get(name, {}) for name, block in files.read_json(DEFAULTS).items()
    }


def _compiled(project: str) -> dict[str, Any]:
    sources = [locate.user_file() or "", locate.project_file(project) or ""]
    if not any(sources):
        return NOTHING
    stamp = [__version__, *map(_file_stamp, filter(None, sources))]
    path = os.path.join(folder("cache"), "settings", files.digest("\n".join(sources)) + ".json")
    if cached := _read_cache(path, stamp):
        return cached
    compiled = _compile(sources)
    try:
        files.replace(path, files.sealed(files.to_json(compiled | {"stamp": stamp})))
    except OSError:
        pass  # the next hook compiles them again
    return compiled


def _file_stamp(path: str) -> str:
    status = os.stat(path)
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"


def _read_cache(path: str, stamp: list[str]) -> dict[str, Any] | None:
    try:
        with open(path, "rb") as file:
            cached = files.object_in(files.unsealed(file.read()))
    except OSError:
        return None
    is_due = time.time() >= cached.get("retry", float("inf"))
    return cached if cached.get("stamp") == stamp and not is_due else None


def _compile(sources: list[str]) -> dict[str, Any]:
    if not any(map(_may_hold_settings, filter(None, sources))):
        return NOTHING
    from selfsense.base import libraries

    compiled: dict[str, Any] | None = libraries.ask("settings", *sources)
    if compiled:
        return compiled
    from selfsense.config import plain

    found = plain.compiled(*sources)
    # With nothing left unapplied, the libraries would add nothing.
    return found | {"retry": time.time() + RETRY_SECONDS} if found["problems"] else found


def _may_hold_settings(path: str) -> bool:
    """Other tools keep a HARNESS.md too; theirs needs no libraries to be passed over."""
    try:
        text = locate.read(path).lower().replace("\\", "").replace("-", "_")
    except (OSError, ValueError):
        return True  # compiling it names the cause
    keys = [key for block in files.read_json(DEFAULTS).values() for key in block if "_" in key]
    return any(word in text for word in (*BLOCK_WORDS, *keys))
