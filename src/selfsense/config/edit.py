"""Changing one block of a HARNESS.md, and not a byte of the rest."""

import re

from selfsense.config import harness
from selfsense.config.locate import BLOCKS

VALUE = re.compile(
    r"(?P<key>[^:=]*[:=](?:\*\*)?)(?P<gap>[ \t]*)(?P<tick>`?)(?P<value>[^`#\r\n]*)(?P<rest>.*)",
    re.DOTALL,
)


def with_block(text: str, block: str) -> str:
    newline = _newline(text)
    gap = (
        ""
        if not text.strip()
        else newline * (2 - min(2, len(re.findall("\n", text[len(text.rstrip()) :]))))
    )
    return text + gap + block.replace("\n", newline)


def with_values(text: str, name: str, values: dict[str, str]) -> str:
    if not _sections(text, name):
        text = with_block(text, f"## {BLOCKS[name]}\n")
    for key, value in values.items():
        lines, sections = (
            re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text),
            _sections(text, name),
        )
        entries = [
            entry
            for section in sections
            for entry in section.entries
            if entry.key in harness.KEYS[name]
        ]
        if existing := [entry for entry in entries if entry.key == key]:
            lines[existing[-1].line - 1] = _with_value(lines[existing[-1].line - 1], value)
        else:
            after = (
                entries[-1].line
                if entries
                else sections[-1].start + _is_underlined(lines, sections[-1].start)
            )
            newline = _newline(text)
            bullet = re.match(r"\s*(?:[-*+]\s+)?", lines[after - 1]) if entries else None
            lines[after - 1] = lines[after - 1].rstrip("\r\n") + newline
            lines.insert(
                after, f"{bullet[0] if bullet else newline + '- '}{key}: {value}".rstrip() + newline
            )
        text = "".join(lines)
    return text


def _sections(text: str, name: str) -> list[harness.Section]:
    return [section for section in harness.parse(text).sections if section.name == name]


def _is_underlined(lines: list[str], heading: int) -> bool:
    return not lines[heading - 1].lstrip().startswith("#")


def _with_value(line: str, value: str) -> str:
    parts = VALUE.fullmatch(line)
    assert parts  # the parser found a key on this line
    padding = parts["value"][len(parts["value"].rstrip()) :] or " " * parts["rest"].startswith("#")
    return f"{parts['key']}{parts['gap'][:1] or ' '}{parts['tick']}{value}{padding}{parts['rest']}"


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
