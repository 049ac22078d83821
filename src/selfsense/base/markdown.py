"""The blocks of a Markdown text, as CommonMark reads them.

Hooks have no libraries, so this reader is our own, and a test holds it to markdown-it-py. It
differs on purpose in two ways: a no-break space is a space, and HTML other than a comment is text,
since people wrap their instructions in tags.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Kind = Literal["heading", "paragraph", "fence", "code", "comment"]

LINE_END = r"\r\n|\r|\n"
BEFORE_THE_TEXT = " \t>-+*.)0123456789"
ITEM = r"([-+*]|\d{1,9}[.)])( +|$)"
HEADING = r"(#{1,6})(?: |\t|$)"
CODE_SPAN_OR_COMMENT = r"(?s)(`[^`\n]*`)|<!--.*?-->"
CODE_INDENT = 4
DEEPEST = 20  # lists and quotations
QUOTATION = 0  # among the containers; an item is the indent of its text


class Block:
    def __init__(self, kind: Kind, line: int, lines: list[str]) -> None:
        self.kind = kind
        self.line = line  # the number of the first of its `lines`
        self.lines = lines
        self.level = 0  # a heading's
        self.is_underlined = False
        self.language = ""  # a fence's
        self.opens_item = False
        self.is_left_open = False  # a fence or a comment that takes in the rest of the text

    def numbered(self) -> list[tuple[int, str]]:
        """Its lines, without comments."""
        text = "\n".join(self.lines)
        if self.kind == "comment" and "-->" not in text:
            return []
        if self.kind != "fence" and "-->" in text:
            # Further on, each `<!--` would be searched to the end in vain.
            end = text.rfind("-->") + 400
            text = re.sub(CODE_SPAN_OR_COMMENT, _unless_a_comment, text[:end]) + text[end:]
        return list(enumerate(text.split("\n"), self.line))


def _unless_a_comment(match: re.Match[str]) -> str:
    return match[1] or "\n" * match[0].count("\n")


def lines_of(text: str) -> list[str]:
    lines = re.split(LINE_END, text.replace("\u00a0", " "))
    return lines if lines[-1] else lines[:-1]


def blocks(text: str, first_line: int = 1) -> list[Block]:
    reader = _Reader()
    for number, line in enumerate(lines_of(text), first_line):
        words = line.lstrip(BEFORE_THE_TEXT)
        reader.read(number, line[: len(line) - len(words)].expandtabs(CODE_INDENT) + words)
    if reader.open:
        reader.open.is_left_open = reader.open.kind in ("fence", "comment")
    return reader.found


class _Reader:
    def __init__(self) -> None:
        self.found: list[Block] = []
        self.open: Block | None = None  # the block that the next line may belong to
        self.containers: list[int] = []
        self.is_item_empty = False  # the innermost container is an item with nothing in it yet
        self.fence = ""
        self.fence_indent = 0

    def read(self, number: int, line: str) -> None:
        depth, rest = self._within_containers(line)
        is_inside_all = depth == len(self.containers)
        if is_inside_all and self.open and self._continues(self.open, rest):
            return
        while depth < DEEPEST and (opened := self._container_at(rest, is_inside_all)):
            self._close(depth)
            container, rest = opened
            self.containers.append(container)
            self.is_item_empty = container != QUOTATION
            depth += 1
        if self.open and self.open.kind == "paragraph" and _is_running_text(rest):
            self.open.lines.append(rest.strip())
            return
        self._close(depth)
        if rest.strip():
            self._begin(number, rest)

    def _within_containers(self, line: str) -> tuple[int, str]:
        """How many of the open containers the line is in, and what is left of it."""
        for depth, container in enumerate(self.containers):
            is_innermost = depth == len(self.containers) - 1
            if container == QUOTATION:
                if _indent(line) >= CODE_INDENT or not line.lstrip(" ").startswith(">"):
                    return depth, line
                line = _after_quotation_mark(line)
            elif not line.strip():
                if is_innermost and self.is_item_empty:
                    return depth, line
            elif _indent(line) < container:
                return depth, line
            line = line[container:]
        return len(self.containers), line

    def _continues(self, block: Block, rest: str) -> bool:
        """Whether the open block takes this line, whatever else it might begin."""
        if block.kind == "paragraph":
            return self._underlines(block, rest)
        if block.kind == "fence":
            self._add_to_fence(block, rest)
        elif block.kind == "comment":
            block.lines.append(rest)
            self.open = None if "-->" in rest else block
        elif _indent(rest) >= CODE_INDENT or not rest.strip():
            block.lines.append(rest[CODE_INDENT:])
        else:
            return False
        return True

    def _underlines(self, paragraph: Block, rest: str) -> bool:
        marks = set(rest.strip())
        if _indent(rest) >= CODE_INDENT or marks not in ({"="}, {"-"}):
            return False
        paragraph.kind = "heading"
        paragraph.level = 1 if "=" in marks else 2
        paragraph.is_underlined = True
        self.open = None
        return True

    def _add_to_fence(self, fence: Block, rest: str) -> None:
        marks = rest.strip()
        closes = marks.startswith(self.fence) and not marks.strip(self.fence[0])
        if closes and _indent(rest) < CODE_INDENT:
            self.open = None
        else:
            fence.lines.append(rest[min(_indent(rest), self.fence_indent) :])

    def _container_at(self, rest: str, is_inside_all: bool) -> tuple[int, str] | None:
        """The quotation or item that begins here, and the text in it."""
        indent = _indent(rest)
        if indent >= CODE_INDENT or _is_a_ruler(rest):
            return None
        if rest.startswith(">", indent):
            return QUOTATION, _after_quotation_mark(rest)
        item = re.match(ITEM, rest[indent:])
        return self._item_at(rest, item, is_inside_all) if item else None

    def _item_at(
        self, rest: str, item: re.Match[str], is_inside_all: bool
    ) -> tuple[int, str] | None:
        indent = _indent(rest)
        marker, gap = item.groups()
        is_empty = not rest[indent + item.end() :].strip()
        interrupts = is_inside_all and self.open is not None and self.open.kind == "paragraph"
        if interrupts and (is_empty or (marker[0].isdigit() and int(marker[:-1]) != 1)):
            return None
        width = indent + len(marker) + (1 if is_empty or len(gap) > CODE_INDENT else len(gap))
        return width, rest[width:]

    def _close(self, depth: int) -> None:
        self.open = None
        if depth < len(self.containers):
            self.is_item_empty = False
        del self.containers[depth:]

    def _begin(self, number: int, rest: str) -> None:
        opens_item, self.is_item_empty = self.is_item_empty, False
        if _is_a_ruler(rest):
            return
        block = self._block_at(number, rest)
        block.opens_item = opens_item
        self.found.append(block)
        is_whole = block.kind == "heading" or (block.kind == "comment" and "-->" in rest)
        self.open = None if is_whole else block

    def _block_at(self, number: int, rest: str) -> Block:
        text = rest.strip()
        if _indent(rest) >= CODE_INDENT:
            return Block("code", number, [rest[CODE_INDENT:]])
        if text.startswith("#") and (marks := re.match(HEADING, text)):
            block = Block("heading", number, [_title(text[marks.end() :])])
            block.level = len(marks[1])
            return block
        if fence := _fence_of(text):
            self.fence, self.fence_indent = fence, _indent(rest)
            block = Block("fence", number + 1, [])
            block.language = text.removeprefix(fence).strip().lower()
            return block
        return Block("comment" if text.startswith("<!--") else "paragraph", number, [text])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _after_quotation_mark(line: str) -> str:
    return line.partition(">")[2].removeprefix(" ")


def _is_a_ruler(line: str) -> bool:
    marks = "".join(line.split())
    is_one_mark = marks[:3] in ("---", "***", "___") and not marks.strip(marks[0])
    return is_one_mark and _indent(line) < CODE_INDENT


def _fence_of(text: str) -> str:
    if not text.startswith(("```", "~~~")):
        return ""
    language = text.lstrip(text[0])
    is_a_code_span = text[0] == "`" and "`" in language
    return "" if is_a_code_span else text.removesuffix(language)


def _is_running_text(line: str) -> bool:
    text = line.strip()
    if not text or _indent(line) >= CODE_INDENT:
        return bool(text)
    is_heading = text.startswith("#") and re.match(HEADING, text)
    return not (is_heading or _is_a_ruler(line) or _fence_of(text) or text.startswith("<!--"))


def _title(text: str) -> str:
    """Without the closing marks of `## Title ##`."""
    bare = text.rstrip("#")
    return (text if bare[-1:].strip() else bare).strip()
