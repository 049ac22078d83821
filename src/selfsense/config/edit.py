"""Changing one block of a HARNESS.md, and not a byte of the rest."""

from __future__ import annotations

import re

from selfsense.base.user_files import Unusable
from selfsense.config import sections
from selfsense.config.changing import LINE, newline_of, with_block
from selfsense.config.compile import apply, entries
from selfsense.config.locate import BLOCKS
from selfsense.config.values import shown

SETTING = re.compile(
    r"(?P<key>[^:=]*[:=](?:\*\*)?)(?P<gap>[ \t]*)(?P<tick>`?)(?P<value>[^`#\r\n]*)(?P<rest>.*)",
    re.DOTALL,
)
INDENT_AND_BULLET = re.compile(r"\s*(?:[-*+]\s+)?")


def with_values(text: str, name: str, values: dict[str, str]) -> str:
    """Raises Unusable unless the result reads back as these values."""
    if all(section.name != name for section in sections.sections(text)):
        text = with_block(text, f"## {BLOCKS[name]}\n")
    for key, value in values.items():
        text = _with_setting(text, name, key, value)
    changes: dict[str, dict[str, object]] = {name: {}}
    apply(text, changes, personal=True)
    if any(shown(changes[name].get(key, "")) != value for key, value in values.items()):
        raise Unusable("that block of HARNESS.md cannot be changed safely; edit it by hand.")
    return text


def _with_setting(text: str, name: str, key: str, value: str) -> str:
    lines, newline = LINE.findall(text), newline_of(text)
    ours = [section for section in sections.sections(text) if section.name == name]
    if not ours:
        raise Unusable("HARNESS.md ends inside a code fence or a comment; close that first.")
    known = {each: number for section in ours for number, each, _ in entries(section)}
    if key in known:
        lines[known[key] - 1] = _with_value(lines[known[key] - 1], value)
        return "".join(lines)
    above = max(known.get(each, 0) for each in sections.keys()[name])
    bullet = INDENT_AND_BULLET.findall(lines[above - 1])[0] if above else f"{newline}- "
    above = above or ours[-1].heading_end
    lines[above - 1] = lines[above - 1].rstrip("\r\n") + newline
    lines.insert(above, f"{bullet}{key}: {value}".rstrip() + newline)
    return "".join(lines)


def _with_value(line: str, value: str) -> str:
    parts = SETTING.fullmatch(line)
    if parts is None or line.lstrip().startswith("|"):
        return line  # a table's row; the caller finds that the value was not set
    gap = parts["gap"][:1] or " "
    padding = parts["value"].removeprefix(parts["value"].rstrip())
    if not padding and parts["rest"].startswith("#"):
        padding = " "  # or the comment would become part of the value
    return f"{parts['key']}{gap}{parts['tick']}{value}{padding}{parts['rest']}"
