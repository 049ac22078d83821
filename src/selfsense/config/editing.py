"""Changing a HARNESS.md: adding a block or setting a key, and not a byte of the rest."""

from __future__ import annotations

import re
from pathlib import Path

from selfsense.base.console import Unusable
from selfsense.base.repository import repository_root
from selfsense.base.system import folder
from selfsense.config import harness, locate
from selfsense.config.harness import apply, entries, shown
from selfsense.config.locate import BLOCKS

# Which HARNESS.md to change, and adding to its end. It needs no libraries.

# `splitlines` would also break at form feeds and the like, which Markdown does not.
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
NEWLINES_BEFORE_BLOCK = 2  # one blank line


def harness_file(personal: bool) -> tuple[Path, str]:
    """The HARNESS.md to change, and its text. It need not exist yet."""
    top = Path(repository_root(".") or Path.cwd())
    if personal:
        path = Path(locate.user_file() or Path(folder("config"), "HARNESS.md"))
    else:
        path = Path(locate.project_file(".") or top / "HARNESS.md")
    return path, text_to_change(path, None if personal else top)


def text_to_change(path: Path, top: Path | None) -> str:
    """Of a Markdown file that need not exist yet. A project's must lie below its `top`."""
    if top and not path.resolve().is_relative_to(top.resolve()):
        raise Unusable(f"{path} is a link to a file outside this project, so it was not changed.")
    try:
        return locate.read(str(path)) if path.exists() else ""
    except ValueError as error:
        raise Unusable(f"{path} cannot be changed: {error}.") from error


def with_block(text: str, block: str) -> str:
    newline = newline_of(text)
    if text.strip():
        ending = text.removeprefix(text.rstrip())
        lacking = max(0, NEWLINES_BEFORE_BLOCK - ending.count("\n"))
        text += newline * lacking
    return text + block.replace("\n", newline)


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


SETTING = re.compile(
    r"(?P<key>[^:=]*[:=](?:\*\*)?)(?P<gap>[ \t]*)(?P<tick>`?)(?P<value>[^`#\r\n]*)(?P<rest>.*)",
    re.DOTALL,
)
INDENT_AND_BULLET = re.compile(r"\s*(?:[-*+]\s+)?")


def with_values(text: str, name: str, values: dict[str, str]) -> str:
    """Raises Unusable unless the result reads back as these values."""
    if all(section.name != name for section in harness.sections(text)):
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
    ours = [section for section in harness.sections(text) if section.name == name]
    if not ours:
        raise Unusable("HARNESS.md ends inside a code fence or a comment; close that first.")
    known = {each: number for section in ours for number, each, _ in entries(section)}
    if key in known:
        lines[known[key] - 1] = _with_value(lines[known[key] - 1], value)
        return "".join(lines)
    above = max(known.get(each, 0) for each in harness.keys()[name])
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
