"""Reading HARNESS.md with no libraries, for a plugin that has not been set up.

It applies plain `key: value` lines, and reports any other that names a key.
"""

from __future__ import annotations

import os
import re

from selfsense.config import locate, sections, syntax, trust, values

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Changes = dict[str, dict[str, Any]]

SWITCHES = {
    **dict.fromkeys(("on", "true", "yes", "y", "t", "1"), True),
    **dict.fromkeys(("off", "false", "no", "n", "f", "0"), False),
}
SETUP = "Run /selfsense setup"


def compiled(user: str, project: str) -> dict[str, Any]:
    own, problems = _read(user, personal=True)
    theirs, more = _read(project if project != user else "", personal=False)
    changed = {name: own.get(name, {}) | theirs.get(name, {}) for name in own | theirs}
    if own.get("reservoir", {}).get("enabled") is False:
        changed["reservoir"]["enabled"] = False
    return {"changed": changed, "own": own, "problems": problems + more}


def model_command() -> str:
    """The person's, with or without the libraries."""
    if named := os.environ.get("SELFSENSE_MODEL_COMMAND"):
        return named
    path = locate.user_file()
    blocks = [
        each
        for each in sections.sections(locate.read(path) if path else "")
        if each.name == "review"
    ]
    entries = [syntax.key_and_value(line) for each in blocks for _, line in each.lines()]
    written = [entry[1] for entry in entries if entry and entry[0] == "model_command"]
    return "" if not written or written[-1].lower() in values.UNSET else written[-1]


def _read(path: str, personal: bool) -> tuple[Changes, list[str]]:
    if not path:
        return {}, []
    try:
        text = locate.read(path)
    except (OSError, ValueError) as error:
        return {}, [f"{path}: not read: {error}"]
    changes: Changes = {}
    found = sections.sections(text)
    problems = [f"{path}:{line}: {problem}" for line, problem in sections.unclosed_fence(found)]
    for section in found:
        block = section.name if section.name in locate.BLOCKS else ""
        if block in locate.OPT_IN_BLOCKS:
            changes.setdefault(block, {"enabled": True})
        for number, line in section.lines():
            key, written = syntax.key_and_value(line) or ("", "")
            if problem := _apply(key, written, block, sections.keys(), changes, personal):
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
    if trust.is_personal(block, key) and not personal:
        return "only your own HARNESS.md may set it"
    if written.lower() in values.UNSET or key in trust.COMMANDS:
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
    if "pattern" in schema:
        return re.findall(schema["pattern"], text)[0]
    number = float(text)
    is_within = schema.get("minimum", 0) <= number <= schema.get("maximum", number)
    if not is_within or number == schema.get("exclusiveMinimum"):
        raise ValueError(text)
    if schema["type"] == "integer" and not re.fullmatch(r"\d{1,15}(?:\.0{1,9})?", text):
        raise ValueError(text)
    return int(number) if schema["type"] == "integer" else number
