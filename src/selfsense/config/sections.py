"""A HARNESS.md, divided into our blocks. The readers of settings and of rules all begin here."""

from __future__ import annotations

import os
from functools import cache

from selfsense.base import files, markdown
from selfsense.base.markdown import Block
from selfsense.config import syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

KEYS_FILE = os.path.join(os.path.dirname(__file__), "keys.json")
OUTSIDE = ""  # the name of the sections that are none of ours


class Section:
    def __init__(self, name: str, level: int = 0, heading_end: int = 0) -> None:
        self.name = name
        self.level = level
        self.heading_end = heading_end  # the number of the heading's last line
        self.blocks: list[Block] = []


@cache
def keys() -> dict[str, dict[str, dict[str, Any]]]:
    """For each block, each key's JSON Schema."""
    known: dict[str, dict[str, dict[str, Any]]] = files.read_json(KEYS_FILE)
    return known


def sections(text: str) -> list[Section]:
    found = [Section(OUTSIDE)]
    blocks = [part for block in markdown.blocks(text) for part in _as_meant(block)]
    for block, following in zip(blocks, [*blocks[1:], None]):
        if block.kind != "heading":
            found[-1].blocks.append(block)
        elif name := syntax.block_named(block.lines[0]):
            found.append(Section(name, block.level, block.line + block.is_underlined))
        elif block.level <= found[-1].level and not _is_a_comment(block, following):
            found.append(Section(OUTSIDE))
    return found


def left_open(found: list[Section]) -> Block | None:
    """The code fence or comment that is never closed, if there is one."""
    return next((block for block in found[-1].blocks[-1:] if block.is_left_open), None)


def _as_meant(block: Block) -> list[Block]:
    """Markdown takes all the lines above a `---` for a heading, and a key after a `#` too."""
    if block.kind != "heading":
        return [block]
    *above, title = block.lines
    if _is_an_entry(title):
        block.kind = "paragraph"
        return [block] if block.is_underlined else []
    paragraph = Block("paragraph", block.line, above)
    block.line, block.lines = block.line + len(above), [title]
    return [paragraph, block] if above else [block]


def _is_an_entry(line: str) -> bool:
    key, _ = syntax.key_and_value(line)
    return key.replace("_", "-") in syntax.RULE_KEYS or any(key in each for each in keys().values())


def _is_a_comment(heading: Block, following: Block | None) -> bool:
    """`# a remark` directly above a setting or a rule."""
    if heading.level != 1 or heading.is_underlined or following is None:
        return False
    return following.line == heading.line + 1 and _is_an_entry("".join(following.lines[:1]))
