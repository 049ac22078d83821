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
    r"[\s>]{0,20}(?:[-*+]\s+|\d+[.)]\s+)?[`*]{0,3}([A-Za-z][\w -]{0,40})[`*]{0,3}\s{0,20}[:=](?:\*\*)?(.*)"
)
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
    harness, lines = Harness(), re.split(r"\r\n|\r|\n", text)
    tokens = MarkdownIt("commonmark").parse(text)
    section: Section | None = None
    level = 0
    for n, token in enumerate(tokens):
        if token.type == "heading_open" and token.map and not _is_setting(tokens[n + 1].content):
            name, depth = _block_named(tokens[n + 1].content), int(token.tag[1])
            if section and (name or depth <= level) and not _is_comment(token, lines):
                section.end, section = token.map[0], None
            if name:
                section, level = Section(name, token.map[0] + 1, len(lines)), depth
                harness.sections.append(section)
        elif section and not (token.type == "inline" and tokens[n - 1].markup.startswith("#")):
            section.entries += _entries(token, harness)
    return harness


def _block_named(heading: str) -> str | None:
    words = " ".join(re.findall(r"[a-z]+", re.split(r"[(<{]| [-–—] ", heading.lower())[0]))
    return next((name for name, title in BLOCKS.items() if words == title.lower()), None)


def _is_setting(heading: str) -> bool:
    """A key that Markdown took for a heading: one above a `---`, or one commented out with `#`."""
    entries = filter(None, (_entry(line, 0) for line in heading.split("\n")))
    return any(entry.key in keys for entry in entries for keys in KEYS.values())


def _is_comment(heading: Token, lines: list[str]) -> bool:
    """`# a remark` directly above a setting."""
    below = lines[heading.map[1] : heading.map[1] + 1] if heading.map else []
    return heading.markup == "#" and any(map(_is_setting, below))


def _entries(token: Token, harness: Harness) -> Iterator[Entry]:
    start = token.map[0] + 1 if token.map else 0
    if token.type in ("inline", "code_block"):
        first, *rest = token.content.split("<!--")
        for part in rest:
            comment, _, after = part.partition("-->")
            first += "\n" * comment.count("\n") + after
        yield from filter(
            None, (_entry(line, number) for number, line in enumerate(first.split("\n"), start))
        )
    elif token.type == "fence" and token.info.strip().lower() in ("yaml", "yml"):
        try:
            yield from _yaml_entries(yaml.compose(token.content, yaml.SafeLoader), start, 0)
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            cause = getattr(error, "problem", None) or "it cannot be read"
            harness.problems.append(
                (start + 1 + (mark.line if mark else 0), f"this YAML block is ignored: {cause}")
            )


def _entry(line: str, number: int) -> Entry | None:
    match = KEY_LINE.fullmatch(line)
    if not match:
        return None
    value = re.split(r"(?:^|[\s`])#", match[2], maxsplit=1)[0].strip()
    value = value[1:].partition("`")[0] if value.startswith("`") else value.rstrip("`")
    if value[:1] in ("'", '"') and value.count(value[0]) == 2 and value.endswith(value[0]):
        value = value[1:-1]
    return Entry(normal_key(match[1]), value.strip(), number)


def _yaml_entries(node: yaml.Node | None, start: int, depth: int) -> Iterator[Entry]:
    if isinstance(node, yaml.SequenceNode) and depth < 2:
        for item in node.value[:200]:
            yield from _yaml_entries(item, start, depth + 1)
    elif isinstance(node, yaml.MappingNode):
        for name, value in node.value[:200]:
            if isinstance(value, yaml.MappingNode) and depth < 2:
                yield from _yaml_entries(value, start, depth + 1)
            elif isinstance(name, yaml.ScalarNode):
                text = value.value if isinstance(value, yaml.ScalarNode) else "[a list]"
                yield Entry(normal_key(name.value), text, start + 1 + name.start_mark.line)


def normal_key(written: str) -> str:
    return "_".join(written.lower().replace("-", " ").split())
