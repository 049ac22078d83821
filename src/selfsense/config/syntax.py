"""Headings and key lines of a HARNESS.md, for all of its readers."""

from __future__ import annotations

import re

from selfsense.config.locate import BLOCKS

KEY_LINE = (
    r"[\s>]{0,20}(?:[-+•–·]\s{0,9}|(?:\*|\d{1,3}[.)])\s{1,9})?(?:\[.\] )?"  # a bullet, a box
    r"(?P<opening>[`*\"]{0,3})(?P<key>[A-Za-z][\w\s\\-]{0,40})(?P<closing>[`*\"]{0,3})"
    r"\s{0,20}[:=：](?P<value>.*)"
)
TABLE_ROW = r"\s{0,9}\|([^|]{1,60})\|([^|]{0,200})(?:\|.*)?"
HEADING_REMARK = r"[(<{]|\s[-–—]\s"  # as in "Session WIP (selfsense)"
# All that comes before a comment. A `#` inside quotation marks begins none.
BEFORE_A_COMMENT = r"""(?:"[^"]*"|'[^']*'|[^#]|(?<=[^\s`])#)*"""
SETTINGS_FENCES = ("", "yaml", "yml", "ini", "toml", "text", "txt", "properties")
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


def key_and_value(line: str) -> tuple[str, str]:
    """Of a setting or a rule; nothing if the line is neither."""
    if row := re.fullmatch(TABLE_ROW, line):
        line = f"{row[1].strip()}: {row[2]}"
    entry = re.fullmatch(KEY_LINE, line)
    if entry is None:
        return "", ""
    value = entry["value"].strip()
    marks = "" if entry["closing"] else entry["opening"]  # they close after the colon, or the value
    value = value.removeprefix(marks) if value.startswith(marks) else value.removesuffix(marks)
    return normal_key(entry["key"]), value.strip()


def bare_value(written: str) -> str:
    """Without a comment, backticks, bold or quotes."""
    value = re.findall(BEFORE_A_COMMENT, written)[0].strip()
    marked = re.fullmatch(r"""`([^`]*)`.*|\*\*(.*)\*\*|"([^"]*)"|'([^']*)'""", value)
    return marked[marked.lastindex or 0].strip() if marked else value.rstrip("`")


def normal_key(written: str) -> str:
    return "_".join(written.lower().replace("\\", "").replace("-", " ").split())
