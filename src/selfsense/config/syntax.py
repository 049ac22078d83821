"""Headings and key lines of a HARNESS.md, for all of its readers."""

from __future__ import annotations

import re

from selfsense.config.locate import BLOCKS

KEY_LINE = (
    r"[\s>]{0,20}(?:[-*+•–·]\s{0,9}|\d{1,3}[.)]\s{1,9})?"  # an indent, and a bullet or a number
    r"[`*\"]{0,3}(?P<key>[A-Za-z][\w\s\\-]{0,40})[`*\"]{0,3}"
    r"\s{0,20}[:=：](?:\*\*)?(?P<value>.*)"
)
TABLE_ROW = r"\s{0,9}\|([^|]{1,60})\|([^|]{0,200})(?:\|.*)?"
HEADING_REMARK = r"[(<{]|\s[-–—]\s"  # as in "Session WIP (selfsense)"
# All that comes before a comment. A `#` inside quotation marks begins none.
BEFORE_A_COMMENT = r"""(?:"[^"]*"|'[^']*'|[^#]|(?<=[^\s`])#)*"""
SETTINGS_FENCES = ("", "yaml", "yml", "ini", "toml", "text", "txt", "properties")
LONGEST_LINE = 2000
RULES = "rules"  # the block that holds no settings
TITLES = BLOCKS | {RULES: "House rules"}
RULE_KEYS = (
    *("never", "ask", "protect", "never-edit", "avoid-commit", "never-commit"),
    *("avoid", "never-add", "require"),
)


def block_named(heading: str) -> str | None:
    without_remark = re.split(HEADING_REMARK, heading.lower())[0]
    words = " ".join(re.findall(r"[a-z]+", without_remark)).removeprefix("selfsense ")
    for name, title in TITLES.items():
        if words.removesuffix("s") == title.lower().removesuffix("s"):
            return name
    return None


def key_and_value(line: str) -> tuple[str, str] | None:
    line = line[:LONGEST_LINE]
    if row := re.fullmatch(TABLE_ROW, line):
        line = f"{row[1].strip()}: {row[2]}"
    match = re.fullmatch(KEY_LINE, line)
    return (normal_key(match["key"]), _bare_value(match["value"])) if match else None


def normal_key(written: str) -> str:
    return "_".join(written.lower().replace("\\", "").replace("-", " ").split())


def _bare_value(written: str) -> str:
    """Without a comment, backticks, bold or quotes."""
    before_comment = re.match(BEFORE_A_COMMENT, written)
    value = before_comment[0].strip() if before_comment else ""
    if value.startswith("`"):
        value, _, _ = value.removeprefix("`").partition("`")
    else:
        value = value.rstrip("`").removeprefix("**").removesuffix("**")
    if _is_quoted(value):
        value = value[1:-1]
    return value.strip()


def _is_quoted(value: str) -> bool:
    if not value.startswith(("'", '"')):
        return False
    _, closing_mark, after = value[1:].partition(value[0])
    return bool(closing_mark) and not after
