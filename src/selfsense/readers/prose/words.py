"""Finding phrases in running text, whatever its case and punctuation."""

from __future__ import annotations

import re
from functools import lru_cache

from selfsense.base.lists import contains_any

_BREAKS = b'!"#$%&()*+,-./:;<=>?@[\\]^`{|}~'
# Bytes translate several times faster than text.
_TO_SPACES = bytes.maketrans(_BREAKS, b" " * len(_BREAKS))


def phrases(listed: str) -> tuple[str, ...]:
    """Comma-separated phrases, in the form that `spaced` text holds them."""
    return tuple(joined(phrase.split()) for phrase in listed.split(","))


def joined(words: list[str]) -> str:
    """With one space on either side of each word, so that a phrase matches only whole words."""
    return f" {' '.join(words)} "


@lru_cache(maxsize=16)  # several readers ask about each sentence
def spaced(text: str) -> str:
    """The lower-case words of a text, without apostrophes, `joined`."""
    if not text.isascii():
        text = text.replace("’", "")
        for mark in "“”—–…":
            text = text.replace(mark, " ")
    words = text.lower().encode("utf-8", "replace").translate(_TO_SPACES, b"'").split()
    return f" {b' '.join(words).decode()} "


has = contains_any  # of `spaced` text and `phrases`


def either(*patterns: str) -> str:
    return "|".join(patterns)


def holds(pattern: str, words: str) -> bool:
    """Whether `spaced` text has a match of whole words."""
    if pattern.replace("|", "").replace(" ", "").isalnum():  # plain words need no compiling
        return any(f" {word} " in words for word in pattern.split("|"))
    return re.search(rf" (?:{pattern}) ", words) is not None
