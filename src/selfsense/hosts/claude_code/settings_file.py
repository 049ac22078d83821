"""Claude Code's settings.json: reading it strictly, and adding or removing only our entries."""

import json
import re
from copy import deepcopy
from pathlib import Path
from typing import Any

from selfsense.base.user_files import Unusable
from selfsense.hosts.claude_code.wiring import is_ours

Json = dict[str, Any]


def read(path: Path) -> tuple[str, Json]:
    try:
        text = path.read_bytes().decode("utf-8-sig") if path.exists() else ""
        settings = json.loads(text, object_pairs_hook=_without_repeats) if text.strip() else {}
    except UnicodeDecodeError as error:
        raise Unusable(f"{path} is not UTF-8 (perhaps UTF-16); save it as UTF-8") from error
    except json.JSONDecodeError as error:
        raise Unusable(f"{path}:{_fault(error)}") from error
    except (ValueError, RecursionError) as error:
        raise Unusable(f"{path}: {error}") from error
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(
        isinstance(groups, list) for groups in hooks.values()
    ):
        raise Unusable(f"{path} must be an object whose `hooks` maps events to lists")
    return text, settings


def _fault(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if (before.endswith(",") and rest[:1] in "}]") or "trailing comma" in error.msg:
        line = error.lineno if rest[:1] == "," else before.count("\n") + 1
        return f"{line}: line {line} ends in a trailing comma, which JSON does not allow"
    cause = (
        "a comment, which JSON does not allow"
        if rest.startswith(("//", "/*"))
        else error.msg.lower()
    )
    return f"{error.lineno}: line {error.lineno} is not valid JSON: {cause}"


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    """Writing back an object with a repeated key would lose one of the two."""
    seen = dict(pairs)
    if len(seen) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(
            f"the key {next(key for key in keys if keys.count(key) > 1)!r} appears twice"
        )
    return seen


def render(settings: Json, like: str) -> str:
    """With the indentation and line ends of the text that it replaces."""
    indent = re.search(r"\n([ \t]+)\S", like)
    text = json.dumps(settings, indent=indent[1] if indent else 2, ensure_ascii=False) + "\n"
    text = text.encode(
        "utf-8", "backslashreplace"
    ).decode()  # a lone surrogate goes back to its escape
    return text.replace("\n", "\r\n") if "\r\n" in like else text


def our_hooks(settings: Json) -> dict[str, list[str]]:
    found = {
        event: [
            handler["command"]
            for group in groups
            for handler in _handlers(group)
            if is_ours(handler)
        ]
        for event, groups in settings.get("hooks", {}).items()
    }
    return {event: commands for event, commands in found.items() if commands}


def with_hooks(settings: Json, ours: dict[str, list[Json]]) -> Json:
    if our_hooks(settings) == our_hooks({"hooks": ours}):
        return deepcopy(settings)
    merged = {**settings, "hooks": without_hooks(settings).get("hooks", {})}
    for event, groups in ours.items():
        merged["hooks"][event] = merged["hooks"].get(event, []) + groups
    return merged


def without_hooks(settings: Json) -> Json:
    """A group, an event or `hooks` itself goes only if ours was all that it held."""
    result = deepcopy(settings)
    for event in our_hooks(result):
        groups = result["hooks"][event]
        for group in [group for group in groups if any(map(is_ours, _handlers(group)))]:
            group["hooks"] = [handler for handler in group["hooks"] if not is_ours(handler)]
            if not group["hooks"]:
                groups[:] = [other for other in groups if other is not group]
        if not groups:
            del result["hooks"][event]
            if not result["hooks"]:
                del result["hooks"]
    return result


def _handlers(group: object) -> list[Any]:
    return (
        group["hooks"] if isinstance(group, dict) and isinstance(group.get("hooks"), list) else []
    )
