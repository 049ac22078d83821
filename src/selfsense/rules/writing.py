"""Writing rules into a HARNESS.md. No line of the person's is ever changed."""

from __future__ import annotations

import re

from selfsense.base import files
from selfsense.base.console import Unusable
from selfsense.config import harness
from selfsense.config.editing import LINE, with_block
from selfsense.config.harness import RULES
from selfsense.rules import explicit
from selfsense.rules.explicit import Documents, letters, seal_of
from selfsense.rules.rule import Reading

HEADING = "## House rules\n\n"
RECORD = "<!-- selfsense rules compile has read {name} ({digest}) -->"
A_RECORD = r"<!-- selfsense rules compile has read (.+) \((\w+)\) -->"


def digest_of(text: str) -> str:
    """Of an instruction file. Its line endings and spacing do not count."""
    return files.digest(" ".join(text.split()))


def compiled_files(text: str) -> dict[str, str]:
    """By name, the digest of each file as it was last compiled."""
    return dict(re.findall(A_RECORD, text))


def entries_in(text: str) -> list[explicit.Entry]:
    return explicit.read(text, "HARNESS.md", Reading())


def with_lines(text: str, lines: list[str]) -> str:
    """At its end, under the heading that is there or a new one."""
    block = "".join(f"{line}\n" for line in lines)
    reading = Reading()
    new = explicit.read(HEADING + block, "HARNESS.md", reading)
    if reading.problems:
        raise Unusable(reading.problems[0].partition(": ")[2] + ".")
    last = harness.sections(text)[-1]
    is_open = last.name == RULES and harness.left_open([last]) is None
    after = with_block(text, block if is_open else HEADING + block)
    if harness.left_open(harness.sections(after)) or len(entries_in(after)) != len(
        entries_in(text)
    ) + len(new):
        raise Unusable("HARNESS.md ends inside a code fence or a comment; close that first.")
    return after


def without_outdated(text: str, folder: str, read_again: list[str]) -> str:
    """Less the compiled rules whose sentence is gone, and the records of those files."""
    documents = Documents(folder)
    gone = set()
    for entry in entries_in(text):
        origin = entry.origin
        is_ours = (
            origin and origin.seal == seal_of(entry.written) and origin.number == entry.number + 1
        )
        if origin and is_ours and not documents.line_of(origin):
            gone |= {entry.number, origin.number}
    lines = LINE.findall(text)
    for number, line in enumerate(lines, 1):
        if (record := re.fullmatch(A_RECORD, line.strip())) and record[1] in read_again:
            gone.add(number)
    return "".join(line for number, line in enumerate(lines, 1) if number not in gone)


def quotes(text: str, sentence: str) -> bool:
    """Whether it has a rule from that sentence, even one that the person has put in a comment."""
    return any(
        letters(sentence) == letters(each) for each in re.findall(r'from: [^"\n]*"(.*)"', text)
    )
