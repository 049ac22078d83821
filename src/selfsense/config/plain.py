"""Reading HARNESS.md with no libraries, for a plugin that has not been set up.

It applies plain `key: value` lines under `#` headings, and reports any other that names a key.
"""

from __future__ import annotations

import os
import re

from selfsense.base import files
from selfsense.config import locate, syntax, trust, values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Changes = dict[str, dict[str, Any]]

KEYS_FILE = os.path.join(os.path.dirname(__file__), "keys.json")
SWITCHES = {
    **dict.fromkeys(("on", "true", "yes", "y", "t", "1"), True),
    **dict.fromkeys(("off", "false", "no", "n", "f", "0"), False),
}
SETUP = "Run /selfsense setup"


def keys() -> dict[str, dict[str, dict[str, Any]]]:
    """For each block, each key's JSON Schema."""
    known: dict[str, dict[str, dict[str, Any]]] = files.read_json(KEYS_FILE)
    return known


def compiled(user: str, project: str) -> dict[str, Any]:
    own, problems = _read(user, personal=True)
    theirs, more = _read(project if project != user else "", personal=False)
    changed = {name: own.get(name, {}) | theirs.get(name, {}) for name in own | theirs}
    if own.get("reservoir", {}).get("enabled") is False:
        changed["reservoir"]["enabled"] = False
    if changed.get("reservoir", {}).get("enabled"):
        more.append(f"the reservoir needs libraries, so it is off. {SETUP} to install them.")
    return {"changed": changed, "own": own, "problems": problems + more}


def _read(path: str, personal: bool) -> tuple[Changes, list[str]]:
    if not path:
        return {}, []
    try:
        text = locate.read(path)
    except (OSError, ValueError) as error:
        return {}, [f"{path}: not read: {error}"]
    changes: Changes = {}
    problems = []
    known = keys()
    for number, block, line in _lines_in_blocks(text):
        if block in locate.OPT_IN_BLOCKS:
            changes.setdefault(block, {"enabled": True})
        key, written = syntax.key_and_value(line) or ("", "")
        if problem := _apply(key, written, block, known, changes, personal):
            problems.append(f"{path}:{number}: {key} is not applied: {problem}.")
    return changes, problems


def _apply(key: str, written: str, block: str, known: Any, changes: Changes, personal: bool) -> str:
    if key not in known.get(block, {}):
        is_meant = any(key in each for each in known.values()) or (block and " " not in written)
        return (
            f"it is no key of this block. {SETUP} for a fuller reading"
            if "_" in key and is_meant
            else ""
        )
    if key in trust.PERSONAL_KEYS and not personal:
        return "only your own HARNESS.md may set it"
    if written.lower() in values.UNSET or key == "notify_command":  # no hook needs that one
        return ""
    try:
        value = _value(values.normalised(key, written), known[block][key])
    except (ValueError, LookupError, OverflowError):
        return f"its value is not accepted. {SETUP} to be told why"
    changes.setdefault(block, {})[key] = value
    return ""


def _value(text: str, schema: dict[str, Any]) -> object:
    if schema["type"] == "boolean":
        return SWITCHES[text.lower()]
    if "enum" in schema:
        return schema["enum"][schema["enum"].index(text)]
    number = float(text)
    is_within = schema.get("minimum", 0) <= number <= schema.get("maximum", number)
    if not is_within or number == schema.get("exclusiveMinimum"):
        raise ValueError(text)
    if schema["type"] == "integer" and not re.fullmatch(r"\d{1,15}(?:\.0{1,9})?", text):
        raise ValueError(text)
    return int(number) if schema["type"] == "integer" else number


def _lines_in_blocks(text: str) -> list[tuple[int, str, str]]:
    """Each line's number, the block that it stands in, and its text."""
    uncommented = re.sub(
        r"(?s)<!--.*?(?:-->|\Z)",
        lambda match: "\n" * match[0].count("\n"),
        re.sub(r"\r\n?", "\n", text),
    )
    found = []
    block, level, fence = "", 0, None
    for number, line in enumerate(uncommented.split("\n"), 1):
        heading = re.fullmatch(r" {0,3}(#{1,6})\s(.{1,200})", line)
        if line.lstrip().startswith(("```", "~~~")):
            fence = line.strip("`~ \t").lower() if fence is None else None
        elif heading and fence is None and not syntax.key_and_value(heading[2]):
            name = syntax.block_named(heading[2])
            if name or len(heading[1]) <= level:
                block, level = name or "", len(heading[1])
        if fence is None or (block and fence in syntax.SETTINGS_FENCES):
            found.append((number, block, line))
    return found
