"""Which of our hooks the person has trusted, from Codex's config.toml."""

from __future__ import annotations

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from selfsense.base.fields import mapping, mappings
from selfsense.base.user_files import Unusable
from selfsense.hosts import settings_file
from selfsense.hosts.codex import places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json


def config_path() -> Path:
    return Path(places.home(), "config.toml")


def read_config() -> Json:
    path = config_path()
    if not path.exists():
        return {}
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        return tomllib.loads(path.read_bytes().decode("utf-8-sig"))
    except ValueError as error:
        raise Unusable(f"{path} is not valid TOML: {error}") from error


def obstacles(source: str, settings: Json, config: Json) -> dict[str, list[str]]:
    """Why Codex skips some of our hooks, with their events. `source` is its name for the file."""
    states = mapping(mapping(config.get("hooks")).get("state"))
    found: dict[str, list[str]] = {}
    for event, position, digest in _our_hooks(settings):
        state = mapping(states.get(f"{source}:{position}"))
        if obstacle := _obstacle(state, digest):
            found.setdefault(obstacle, []).append(event)
    return found


def _obstacle(state: Json, digest: str) -> str:
    if state.get("enabled") is False:
        return "switched off"
    if "trusted_hash" not in state:
        return "not trusted yet"
    if state["trusted_hash"] != digest:
        return "changed since you trusted them"
    return ""


def _our_hooks(settings: Json) -> Iterator[tuple[str, str, str]]:
    """The event of each, and its position and hash as Codex writes them."""
    for event, groups in settings.get("hooks", {}).items():
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", event).lower()
        for group_number, group in enumerate(map(mapping, groups)):
            for number, handler in enumerate(mappings(group.get("hooks"))):
                if settings_file.is_ours(handler):
                    yield event, f"{name}:{group_number}:{number}", _digest(name, group, handler)


def _digest(event: str, group: Json, handler: Json) -> str:
    whole_handler = {"async": False, "timeout": 600} | handler
    identity = group | {"event_name": event, "hooks": [whole_handler]}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()
