"""Reading the blocks of a HARNESS.md: which keys it sets, and on which lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from selfsense.config.locate import BLOCKS
from selfsense.config.schema import Settings

KEY_LINE = re.compile(
    r"[\s>]{0,20}(?:[-*+]\s+|\d+[.)]\s+)?"  # an indent, and a bullet or a number
    r"[`*]{0,3}(?P<key>[A-Za-z][\w -]{0,40})[`*]{0,3}"
    r"\s{0,20}[:=](?:\*\*)?(?P<value>.*)"
)
LINE_END = re.compile(r"\r\n|\r|\n")
HEADING_REMARK = re.compile(r"[(<{]| [-–—] ")  # as in "Session WIP (selfsense)"
VALUE_COMMENT = re.compile(r"(?:^|[\s`])#")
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
            continue
        name = _block_named(tokens[n + 1].content)
        level = int(token.tag.removeprefix("h"))
        may_end_section = name is not None or level <= section_level
        if section and may_end_section and not _is_comment(token, lines):
            section.end = _first_line(token) - 1
            section = None
        if name:
            section = Section(name, start=_first_line(token), end=len(lines))
            section_level = level
            harness.sections.append(section)
    return harness


def normal_key(written: str) -> str:
    return "_".join(written.lower().replace("-", " ").split())


def _first_line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 0


def _opens_heading(tokens: list[Token], n: int) -> bool:
    return tokens[n].type == "heading_open" and not _is_setting(tokens[n + 1].content)


def _is_heading_text(tokens: list[Token], n: int) -> bool:
    return tokens[n].type == "inline" and tokens[n - 1].markup.startswith("#")


def _block_named(heading: str) -> str | None:
    without_remark = HEADING_REMARK.split(heading.lower())[0]
    words = " ".join(re.findall(r"[a-z]+", without_remark))
    for name, title in BLOCKS.items():
        if words == title.lower():
            return name
    return None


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
    if token.type in ("inline", "code_block"):
        yield from _line_entries(_without_html_comments(token.content), start)
    elif token.type == "fence" and token.info.strip().lower() in ("yaml", "yml"):
        below_fence = start + 1
        try:
            tree = yaml.compose(token.content, yaml.SafeLoader)
            yield from _yaml_entries(tree, below_fence, depth=0)
        except (yaml.YAMLError, RecursionError) as error:
            harness.problems.append(_yaml_problem(error, below_fence))


def _without_html_comments(text: str) -> str:
    """Their line breaks stay, so that lines keep their numbers."""
    kept, *rest = text.split("<!--")
    for part in rest:
        comment, _, after = part.partition("-->")
        kept += "\n" * comment.count("\n") + after
    return kept


def _line_entries(text: str, start: int) -> Iterator[Entry]:
    for number, line in enumerate(text.split("\n"), start):
        if match := KEY_LINE.fullmatch(line):
            yield Entry(normal_key(match["key"]), _bare_value(match["value"]), number)


def _bare_value(written: str) -> str:
    """Without a comment, backticks or quotes."""
    value = VALUE_COMMENT.split(written, maxsplit=1)[0].strip()
    if value.startswith("`"):
        value, _, _ = value.removeprefix("`").partition("`")
    else:
        value = value.rstrip("`")
    if _is_quoted(value):
        value = value[1:-1]
    return value.strip()


def _is_quoted(value: str) -> bool:
    if not value.startswith(("'", '"')):
        return False
    _, closing_mark, after = value[1:].partition(value[0])
    return bool(closing_mark) and not after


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
    cause = getattr(error, "problem", None) or "it cannot be read"
    return line, f"this YAML block is ignored: {cause}"
