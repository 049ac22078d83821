"""Passwords that were typed earlier in a session. The agent goes on to use them with no cue nearby.

Only a fingerprint is kept: the length, and 16 bits of a checksum. That is enough to know the word
again among those of a session, and far too little to work it out from.
"""

from __future__ import annotations

import re
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

WORD = r"""[^\s"'`()\[\]{}<>,;:=/\\]{6,100}"""
BITS = 16

_in_use: set[int] = set()


def of(word: str) -> int:
    return len(word) << BITS | crc32(word.encode("utf-8", "replace")) % (1 << BITS)


def use(fingerprints: Iterable[int]) -> None:
    """These are masked from now on, in place of any others."""
    _in_use.clear()
    _in_use.update(fingerprints)


def spans_in(text: str) -> Iterator[tuple[int, int]]:
    for found in re.finditer(WORD, text) if _in_use else ():
        word = found[0].rstrip(".?")
        if of(word) in _in_use:
            yield found.start(), found.start() + len(word)
