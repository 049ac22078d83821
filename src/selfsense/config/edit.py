"""Changing one block of a HARNESS.md, and not a byte of the rest."""

import re

from selfsense.config import harness
from selfsense.config.changing import LINE, newline_of, with_block
from selfsense.config.locate import BLOCKS

SETTING = re.compile(
    r"(?P<key>[^:=]*[:=](?:\*\*)?)(?P<gap>[ \t]*)(?P<tick>`?)(?P<value>[^`#\r\n]*)(?P<rest>.*)",
    re.DOTALL,
)
INDENT_AND_BULLET = re.compile(r"\s*(?:[-*+]\s+)?")


def with_values(text: str, name: str, values: dict[str, str]) -> str:
    if not _sections(text, name):
        text = with_block(text, f"## {BLOCKS[name]}\n")
    for key, value in values.items():
        text = _with_setting(text, name, key, value)
    return text


def _with_setting(text: str, name: str, key: str, value: str) -> str:
    lines = LINE.findall(text)
    newline = newline_of(text)
    sections = _sections(text, name)
    entries = _known_entries(sections)
    if existing := [entry for entry in entries if entry.key == key]:
        index = existing[-1].line - 1
        lines[index] = _with_value(lines[index], value)
        return "".join(lines)
    if entries:
        above = entries[-1].line - 1
        bullet = _bullet(lines[above])
    else:
        above = sections[-1].heading_end - 1
        bullet = f"{newline}- "
    lines[above] = lines[above].rstrip("\r\n") + newline
    lines.insert(above + 1, f"{bullet}{key}: {value}".rstrip() + newline)
    return "".join(lines)


def _sections(text: str, name: str) -> list[harness.Section]:
    return [section for section in harness.parse(text).sections if section.name == name]


def _known_entries(sections: list[harness.Section]) -> list[harness.Entry]:
    entries = []
    for section in sections:
        entries += [entry for entry in section.entries if entry.key in harness.KEYS[section.name]]
    return entries


def _bullet(line: str) -> str:
    match = INDENT_AND_BULLET.match(line)
    assert match  # it may be empty
    return match[0]


def _with_value(line: str, value: str) -> str:
    parts = SETTING.fullmatch(line)
    if parts is None or line.lstrip().startswith("|"):
        return line  # a table's row; the caller finds that the value was not set
    gap = parts["gap"][:1] or " "
    padding = parts["value"].removeprefix(parts["value"].rstrip())
    if not padding and parts["rest"].startswith("#"):
        padding = " "  # or the comment would become part of the value
    return f"{parts['key']}{gap}{parts['tick']}{value}{padding}{parts['rest']}"
