"""Reading the blocks of a HARNESS.md: which keys it sets, and on which lines."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

from selfsense.base.markdown import Block
from selfsense.config import sections
from selfsense.config.locate import BLOCKS
from selfsense.config.schema import Settings
from selfsense.config.syntax import SETTINGS_FENCES, key_and_value, normal_key

# Aliases let a short YAML text stand for a huge tree, so only so much of it is walked.
DEEPEST_YAML = 2
MOST_YAML_ITEMS = 200
KEYS = {name: set(type(block).model_fields) for name, block in Settings()}


@dataclass
class Entry:
    key: str
    value: str
    line: int


@dataclass
class Section:
    name: str
    heading_end: int  # the number of the heading's last line
    entries: list[Entry] = field(default_factory=list)


@dataclass
class Harness:
    sections: list[Section] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)


def parse(text: str) -> Harness:
    harness = Harness()
    found = sections.sections(text)
    for section in found:
        if section.name in BLOCKS:
            entries = [entry for block in section.blocks for entry in _entries(block, harness)]
            harness.sections.append(Section(section.name, section.heading_end, entries))
        else:
            harness.problems += _strays(section.lines())
    harness.problems += sections.unclosed_fence(found)
    return harness


def _strays(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Keys of ours that stand in none of our blocks, as under a misspelt heading."""
    return [
        (entry.line, f"{entry.key} is ignored: it belongs under the heading {BLOCKS[name]}")
        for entry in _line_entries(lines)
        for name, keys in KEYS.items()
        if "_" in entry.key and entry.key in keys
    ]


def _entries(block: Block, harness: Harness) -> Iterator[Entry]:
    if block.language in ("yaml", "yml"):
        try:
            tree = yaml.compose("\n".join(block.lines), yaml.SafeLoader)
            yield from _yaml_entries(tree, block.line, depth=0)
        except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
            harness.problems.append(_yaml_problem(error, block.line))
    elif block.language in SETTINGS_FENCES:
        yield from _line_entries(block.numbered())


def _line_entries(lines: list[tuple[int, str]]) -> Iterator[Entry]:
    for number, line in lines:
        if found := key_and_value(line):
            yield Entry(*found, number)


def _yaml_entries(node: yaml.Node | None, start: int, depth: int) -> Iterator[Entry]:
    may_descend = depth < DEEPEST_YAML
    if isinstance(node, yaml.SequenceNode) and may_descend:
        for item in node.value[:MOST_YAML_ITEMS]:
            yield from _yaml_entries(item, start, depth + 1)
    elif isinstance(node, yaml.MappingNode):
        for name, value in node.value[:MOST_YAML_ITEMS]:
            if isinstance(value, yaml.MappingNode) and may_descend:
                yield from _yaml_entries(value, start, depth + 1)
            elif isinstance(name, yaml.ScalarNode):
                text = value.value if isinstance(value, yaml.ScalarNode) else "[a list]"
                yield Entry(normal_key(name.value), text, start + name.start_mark.line)


def _yaml_problem(error: Exception, start: int) -> tuple[int, str]:
    line = start
    if mark := getattr(error, "problem_mark", None):
        line += mark.line
    cause = getattr(error, "problem", None) or "it has a bad escape, or is nested too deeply"
    return line, f"this YAML block is ignored: {cause}"
