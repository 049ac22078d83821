"""Our Markdown reader, held to markdown-it-py."""

import re

from hypothesis import assume, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from selfsense.base import markdown

KINDS = {"fence": "fence", "code_block": "code", "html_block": "comment"}
PREFIXES = ["", "", "", " ", "  ", "   ", "    ", "\t", "- ", "* ", "1. ", "2) ", "-   ", "> ", ">"]
TEXTS = [
    *("", "", "words", "key: value", "a `b` c", "-", "+", "1.", "#tag", "\\# no"),
    *("# One", "## Two ##", "####### no", "===", "---", "***", "- - -", "= ="),
    *("```", "```yaml", "````", "~~~", "``` a`b", "<!--", "-->", "<!-- c --> d"),
]
LINES = st.builds(
    lambda prefixes, text: "".join(prefixes) + text,
    st.lists(st.sampled_from(PREFIXES), max_size=2),
    st.sampled_from(TEXTS),
)


def ours(text):
    return [
        (each.kind, each.line, each.level, each.opens_item, " ".join(each.lines).split())
        for each in markdown.blocks(text)
    ]


def theirs(text):
    tokens = MarkdownIt("commonmark").parse(text)
    found = []
    for before, token, after in zip([None, *tokens], tokens, [*tokens[1:], None], strict=False):
        opens_item = before is not None and before.type == "list_item_open"
        if token.type in ("paragraph_open", "heading_open"):
            kind = token.type.removesuffix("_open")
            level = int(token.tag[1:]) if kind == "heading" else 0
            found.append((kind, token.map[0] + 1, level, opens_item, after.content.split()))
        elif token.type in KINDS:
            line = token.map[0] + 1 + (token.type == "fence")
            found.append((KINDS[token.type], line, 0, opens_item, token.content.split()))
    return found


def is_misread_there(before, line):
    """markdown-it-py departs from CommonMark on a mark that is indented like code."""
    return bool(before.strip() and re.match(r" {4,}[^\sa-z]", line.expandtabs(4)))


def test_nested_lists():
    text = "- one\n    - two\n      ```\n      code\n      ```\n\t1. three\n"
    assert ours(text) == theirs(text)


@settings(max_examples=2000)
@given(st.lists(LINES, max_size=7), st.sampled_from(["\n", "\r\n"]))
def test_it_finds_the_same_blocks(lines, ending):
    assume(not any(map(is_misread_there, lines, lines[1:])))
    text = ending.join(lines) + ending
    assert ours(text) == theirs(text)


def test_a_comment_is_left_out_and_lines_keep_their_numbers():
    [block] = markdown.blocks("\none <!-- two\nthree --> four\n`<!-- five -->`")
    assert block.numbered() == [(2, "one "), (3, " four"), (4, "`<!-- five -->`")]


def test_tags_are_text_and_a_no_break_space_is_a_space():
    found = markdown.blocks("<details>\n##\u00a0Title\n</details>")
    assert [block.kind for block in found] == ["paragraph", "heading", "paragraph"]
