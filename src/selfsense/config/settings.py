"""Settings for a hook: the defaults, and over them what HARNESS.md last compiled to."""

from __future__ import annotations

import os
from functools import cache
from types import SimpleNamespace

from selfsense import __version__
from selfsense.base import files
from selfsense.base.system import folder
from selfsense.config import locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.config.schema import Senses, Settings, States


DEFAULTS = os.path.join(os.path.dirname(__file__), "defaults.json")
STATES = (
    "context-fatigue",
    "attention-drift",
    "memory-debt",
    "confidence-erosion",
    "context-fragmentation",
    "skill-staleness",
)


def load(project: str) -> tuple[Settings, list[str]]:
    """The settings, and whatever in the files is not applied."""
    compiled = _compiled(project)
    # These stand in for pydantic's models, which a hook cannot afford to import.
    blocks = _over_defaults(compiled["changed"])
    settings: Any = SimpleNamespace(**{name: SimpleNamespace(**blocks[name]) for name in blocks})
    return settings, compiled["problems"]


def loosened_guards(project: str) -> str:
    """A note for the person, if the project's file is laxer than their own."""
    laxer = ", ".join(_compiled(project).get("loosened", []))
    return laxer and f"this project's HARNESS.md loosens a guard ({laxer})."


def own_setting(block: str, key: str) -> Any:
    """From the person's file alone, and never from the cache: a command may hold a secret."""
    from selfsense.config.harness import from_files

    return _over_defaults(from_files(locate.user_file() or "", "")[0])[block][key]


def model_command() -> str:
    return os.environ.get("SELFSENSE_MODEL_COMMAND") or own_setting("review", "model_command") or ""


def _over_defaults(changed: dict[str, Any]) -> dict[str, dict[str, Any]]:
    return {
        name: block | changed.get(name, {}) for name, block in files.read_json(DEFAULTS).items()
    }


def _compiled(project: str) -> dict[str, Any]:
    sources = [locate.user_file() or "", locate.project_file(project) or ""]
    if not any(sources):
        return {"changed": {}, "problems": []}
    stamp = [__version__, *map(_file_stamp, filter(None, sources))]
    path = os.path.join(folder("cache"), "settings", files.digest("\n".join(sources)) + ".json")
    compiled = files.read_sealed(path)
    if compiled.get("made_from") != stamp:
        compiled = _compile(*sources) | {"made_from": stamp}
        files.keep_sealed(path, compiled)
    return compiled


def _file_stamp(path: str) -> str:
    status = os.stat(path)
    return f"{status.st_mtime_ns} {status.st_ctime_ns} {status.st_size}"


def _compile(user: str, project: str) -> dict[str, Any]:
    from selfsense.config import harness
    from selfsense.config.harness import from_files

    changed, problems = from_files(user, project)
    loosened = harness.loosened(_over_defaults(from_files(user, "")[0]), _over_defaults(changed))
    for block in changed.values():
        block.pop("notify_command", None)
        block.pop("model_command", None)
    return {"changed": changed, "problems": problems, "loosened": loosened}


# Whether a rule or a check is on.


def block_name(rule: str) -> str:
    return "states" if rule in STATES else "senses"


def block_of(rule: str, settings: Settings) -> States | Senses:
    return settings.states if rule in STATES else settings.senses


@cache
def key_of(name: str) -> str:
    return name.replace("-", "_")


def is_on(rule: str, settings: Settings) -> bool:
    block = block_of(rule, settings)
    return block.enabled and getattr(block, key_of(rule))


def is_check_on(check: str, rule: str, settings: Settings) -> bool:
    block = block_of(rule, settings)
    return block.enabled and getattr(block, key_of(rule)) and getattr(block, key_of(check))
