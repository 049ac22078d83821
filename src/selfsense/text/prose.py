"""Sentences and phrases of running text, with code and quotations set aside."""

from __future__ import annotations

ENGLISH_GLUE = frozenset(
    """the and to of is it that this with for you we not are be on have can should but or what how from all now
    dont please when does some was were has by if added fixed updated changed removed pass passed passing""".split()
)
_BREAKS = b'!"#$%&()*+,-./:;<=>?@[\\]^`{|}~'
_TO_WORDS = bytes.maketrans(_BREAKS, b" " * len(_BREAKS))  # bytes translate several times faster than text


def phrases(listed: str) -> tuple[str, ...]:
    """Comma-separated phrases, in the form that `spaced` text holds them."""
    return tuple(f" {' '.join(phrase.split())} " for phrase in listed.split(","))


def spaced(text: str) -> str:
    """Lower-case words with one space on either side of each, and no apostrophes."""
    if not text.isascii():
        text = text.replace("’", "")
        for mark in "“”—–…":
            text = text.replace(mark, " ")
    words = text.lower().encode("utf-8", "replace").translate(_TO_WORDS, b"'").split()
    return f" {b' '.join(words).decode()} "


def has(words: str, listed: tuple[str, ...]) -> bool:
    return any(map(words.__contains__, listed))


def prose_lines(text: str) -> list[str]:
    """The lines outside code fences and block quotes."""
    lines, fenced = [], False
    for line in text.splitlines():
        start = line.lstrip()
        if start.startswith(("```", "~~~")):
            fenced ^= start.count("```") < 2
        elif not fenced and not start.startswith(">"):
            lines.append(line)
    return lines


def sentences(text: str) -> list[str]:
    found = []
    for line in prose_lines(text):
        line = line.replace("**", "").strip().lstrip("-*•+ ")
        for stop in ".?!":
            line = line.replace(f"{stop} ", f"{stop}\n")
        line = line.replace("e.g.\n", "e.g. ").replace("i.e.\n", "i.e. ").replace("。", "。\n")
        found += [part.strip() for part in line.split("\n") if len(part.strip(" .")) > 1]
    return found


def is_english(text: str) -> bool:
    """Whether our word lists apply. A few words in Latin letters get the benefit of the doubt."""
    sample = " ".join(prose_lines(text[:2000]))
    if not sample.isascii() and _other_scripts(sample) > 0.1 * len(sample):
        return False
    words = spaced(sample).split()
    return len(words) < 9 or sum(map(ENGLISH_GLUE.__contains__, words)) >= 0.04 * len(words)


def _other_scripts(text: str) -> int:
    return sum(text.count(letter) for letter in set(text) if letter > "\u024f" and letter.isalpha())
