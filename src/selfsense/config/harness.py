"""Reading the blocks of a HARNESS.md: which keys it sets, and on which lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from selfsense.config.locate import BLOCKS
from selfsense.config.schema import Settings
from selfsense.config.syntax import SETTINGS_FENCES, block_named, key_and_value, normal_key

LINE_END = re.compile(r"\r\n|\r|\n")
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
    start: int  # the heading's line
    end: int  # the last line before the next section
    entries: list[Entry] = field(default_factory=list)


@dataclass
class Harness:
    sections: list[Section] = field(default_factory=list)
    problems: list[tuple[int, str]] = field(default_factory=list)


def parse(text: str) -> Harness:
    harness = Harness()
    lines = LINE_END.split(text)
    tokens = MarkdownIt("commonmark").parse(text)
    section: Section | None = None
    section_level = 0
    for n, token in enumerate(tokens):
        if not _opens_heading(tokens, n):
            if section and not _is_heading_text(tokens, n):
                section.entries += _entries(token, harness)
            elif token.type == "inline" and not _is_heading_text(tokens, n):
                harness.problems += _strays(token)
            continue
        name = block_named(tokens[n + 1].content)
        level = int(token.tag.removeprefix("h"))
        may_end_section = name is not None or level <= section_level
        if section and may_end_section and not _is_comment(token, lines):
            section.end = _first_line(token) - 1
            section = None
        if name:
            section = Section(name, start=_first_line(token), end=len(lines))
            section_level = level
            harness.sections.append(section)
    harness.problems += _left_open(tokens, lines)
    return harness


def _strays(token: Token) -> list[tuple[int, str]]:
    """Keys of ours that stand in none of our blocks, as under a misspelt heading."""
    return [
        (entry.line, f"{entry.key} is ignored: it belongs under the heading {BLOCKS[name]}")
        for entry in _line_entries(_without_html_comments(token.content), _first_line(token))
        for name, keys in KEYS.items()
        if "_" in entry.key and entry.key in keys
    ]


def _left_open(tokens: list[Token], lines: list[str]) -> list[tuple[int, str]]:
    if not tokens or tokens[-1].type != "fence":
        return []
    start = _first_line(tokens[-1])
    if any(line.strip().startswith(tokens[-1].markup) for line in lines[start:]):
        return []
    return [(start, "this code fence is never closed, so no heading after it is read")]


def _first_line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 0


def _opens_heading(tokens: list[Token], n: int) -> bool:
    return tokens[n].type == "heading_open" and not _is_setting(tokens[n + 1].content)


def _is_heading_text(tokens: list[Token], n: int) -> bool:
    return tokens[n].type == "inline" and tokens[n - 1].markup.startswith("#")


def _is_setting(heading: str) -> bool:
    """A key that Markdown took for a heading: one above a `---`, or one commented out with `#`."""
    written = {entry.key for entry in _line_entries(heading, start=0)}
    return any(written & keys for keys in KEYS.values())


def _is_comment(heading: Token, lines: list[str]) -> bool:
    """`# a remark` directly above a setting."""
    if heading.markup != "#" or not heading.map:
        return False
    below = heading.map[1]
    return below < len(lines) and _is_setting(lines[below])


def _entries(token: Token, harness: Harness) -> Iterator[Entry]:
    start = _first_line(token)
    if token.type in ("inline", "code_block", "html_block"):
        yield from _line_entries(_without_html_comments(token.content), start)
    elif token.type == "fence" and token.info.strip().lower() in ("yaml", "yml"):
        below_fence = start + 1
        try:
            tree = yaml.compose(token.content, yaml.SafeLoader)
            yield from _yaml_entries(tree, below_fence, depth=0)
        except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
            harness.problems.append(_yaml_problem(error, below_fence))
    elif token.type == "fence" and token.info.strip().lower() in SETTINGS_FENCES:
        yield from _line_entries(token.content, start + 1)


def _without_html_comments(text: str) -> str:
    """Their line breaks stay, so that lines keep their numbers."""
    kept, *rest = text.split("<!--")
    for part in rest:
        comment, _, after = part.partition("-->")
        kept += "\n" * comment.count("\n") + after
    return kept


def _line_entries(text: str, start: int) -> Iterator[Entry]:
    for number, line in enumerate(text.split("\n"), start):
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
