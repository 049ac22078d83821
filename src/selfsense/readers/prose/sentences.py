"""The sentences of running text, with code and quotations set aside."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any
from selfsense.readers.languages.english import term_words
from selfsense.readers.languages.table import languages_of
from selfsense.readers.prose.words import spaced

COMMON_WORDS = frozenset(term_words.COMMON_WORDS.split())
BULLETS = "-*•+ "
# A stop and a space, except in "e.g." and "i.e."; or a full-width stop, which needs no space.
SENTENCE_END = r" (?<=[.?!] )(?<!e\.g\. )(?<!i\.e\. )|(?<=[。！？])"
ENDINGS = (". ", "? ", "! ", "。", "！", "？")
CLAUSE_BREAKS = (", ", "; ", ": ", " - ", " — ", " and ", " but ")
LAST_LATIN_LETTER = "\u024f"
LANGUAGE_SAMPLE = 2000
# English has at most this share of other scripts, and at least this share of its common words.
MOST_OTHER_SCRIPTS = 0.1
FEWEST_COMMON_WORDS = 0.04
ENOUGH_WORDS = 9


def prose_lines(text: str) -> list[str]:
    """The lines outside code fences and block quotes."""
    lines = []
    in_fence = False
    for line in text.splitlines():
        start = line.lstrip()
        if start.startswith(("```", "~~~")):
            closes_on_this_line = start.count("```") > 1
            if not closes_on_this_line:
                in_fence = not in_fence
        elif not in_fence and not start.startswith(">"):
            lines.append(line)
    return lines


def sentences(text: str) -> list[str]:
    found = []
    for line in prose_lines(text):
        line = line.replace("**", "").strip().lstrip(BULLETS)
        parts = re.split(SENTENCE_END, line) if contains_any(line, ENDINGS) else [line]
        found += [part for part in map(str.strip, parts) if len(part.strip(" .")) > 1]
    return found


def clauses(sentence: str) -> list[str]:
    for mark in CLAUSE_BREAKS:
        sentence = sentence.replace(mark, "\n")
    return sentence.split("\n")


def is_english(text: str) -> bool:
    """A few words in Latin letters get the benefit of the doubt, unless we know their language."""
    if languages_of(text):
        return False
    sample = " ".join(prose_lines(text[:LANGUAGE_SAMPLE]))
    if not sample.isascii() and _other_scripts(sample) > MOST_OTHER_SCRIPTS * len(sample):
        return False
    words = spaced(sample).split()
    if len(words) < ENOUGH_WORDS:
        return True
    return sum(map(COMMON_WORDS.__contains__, words)) >= FEWEST_COMMON_WORDS * len(words)


def _other_scripts(text: str) -> int:
    letters = [letter for letter in set(text) if letter > LAST_LATIN_LETTER and letter.isalpha()]
    return sum(map(text.count, letters))
