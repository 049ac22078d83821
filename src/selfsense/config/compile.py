"""From the user's and the project's HARNESS.md to validated settings, and a list of what was ignored."""

import difflib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from selfsense.base.display import clip
from selfsense.config import harness, locate
from selfsense.config.schema import PERSONAL_KEYS, Block, Settings

UNSET = ("", "null", "none", "unset", "~")


def for_project(project: str | Path) -> tuple[Settings, list[str]]:
    return from_files(locate.user_file(), locate.project_file(str(project)))


def from_files(user: str | None, project: str | None) -> tuple[Settings, list[str]]:
    settings, problems = Settings(), []
    for path in filter(None, dict.fromkeys((user, project))):
        try:
            found = apply(read(Path(path)), settings, personal=path == user)
        except (OSError, ValueError) as error:
            problems.append(f"{clip(path, 300)}: not read: {error}")
        else:
            problems += [f"{clip(path, 300)}:{line}: {problem}" for line, problem in found]
    return settings, problems


def read(path: Path) -> str:
    if path.stat().st_size > locate.LARGEST:
        raise ValueError("it is over 1 MB")
    text = path.read_bytes().decode("utf-8-sig", "surrogateescape")
    if "\0" in text:
        raise ValueError("it is UTF-16 or binary; save it as UTF-8")
    return text


def apply(text: str, settings: Settings, personal: bool) -> list[tuple[int, str]]:
    parsed = harness.parse(text)
    problems = parsed.problems
    for section in parsed.sections:
        block = getattr(settings, section.name)
        block.enabled = block.enabled or section.name in ("reservoir", "wip")
        for entry in section.entries:
            if entry.key in PERSONAL_KEYS and not personal:
                problems.append(
                    (entry.line, f"{entry.key} is ignored: only your own HARNESS.md may set it")
                )
            elif entry.key not in harness.KEYS[section.name]:
                problems += [(entry.line, problem) for problem in _unknown(entry, section.name)]
            elif entry.value.lower() not in UNSET and (
                problem := assign(block, entry.key, entry.value)
            ):
                problems.append(
                    (entry.line, f"{problem}; it stays {shown(getattr(block, entry.key))}")
                )
    return sorted(problems)


def assign(block: Block, key: str, value: str) -> str | None:
    """Set a key, or say why not."""
    try:
        setattr(block, key, value)
    except ValidationError as error:
        return f"{key}: {clip(value, 40)!r} is not accepted ({error.errors()[0]['msg'].lower()})"
    return None


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return "unset" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _unknown(entry: harness.Entry, block: str) -> list[str]:
    """Prose has colons too, so only what looks meant as a setting is reported."""
    if home := next((name for name, keys in harness.KEYS.items() if entry.key in keys), None):
        return [f"{entry.key} is ignored: it belongs under the heading {locate.BLOCKS[home]}"]
    close = difflib.get_close_matches(entry.key, harness.KEYS[block], 1, 0.8)
    if close or (
        entry.value
        and " " not in entry.value
        and "_" in entry.key
        and not entry.value.startswith("//")
    ):
        return [
            f"{clip(entry.key, 40)} is not a setting"
            + "".join(f"; did you mean {key}?" for key in close)
        ]
    return []
