"""What a text is about, as a list of hashed word stems. Hashes can be stored without storing anybody's words."""

from __future__ import annotations

from itertools import chain
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Item = TypeVar("Item", int, str)

FUNCTION_WORDS = frozenset(
    """about above after again against all already also always and another any anything are around because been before
    being below best better between both but can cannot could did didn does doesn doing don done down each either else
    etc even ever every everything few first for from further going good got great had has have having her here him his
    how however instead into isn its just last less let lets like many maybe might more most much must never next nor
    not nothing now off okay once one only other our out over own per please quite rather really right same shall she
    should since some something still such sure than thank thanks that the their them then there these they thing
    things think this those though through too two under until upon very via want wants was wasn way well were what
    when where whether which while who why will with within without won would yeah yep yes yet you your""".split()
)
# Words that any piece of software work might use, and so say nothing about this one.
WORKADAY_WORDS = frozenset(
    """actually add added adding adds ahead bin change changed changes check checked code com const continue create
    created current currently def dev export false file files find fix fixed fixes fixing func function get give help
    home http https import issue keep know lib line lines look looking looks made make makes need needed needs new nil
    none null proceed return run running runs see seems self set show src string take tell tmp true try update updated
    use used user users uses using usr var work working works www""".split()
)
SUFFIXES = ("ations", "ation", "ings", "ing", "ies", "ied", "ed", "es", "er", "s", "e", "y")
STEM_LENGTH = 6
FIRST_UNSPACED = "\u2e80"  # from here up, scripts put no spaces between words, or glue particles to them

_PUNCTUATION = b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~0123456789"
_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))


class _Hashes(dict[bytes, list[int]]):
    """Each word's terms, worked out when it is first seen."""

    def __missing__(self, word: bytes) -> list[int]:
        if len(self) > 30_000:
            self.clear()
        hashes = [signature(stem) & 0xFFFFFF for stem in _stems(word[:600].decode("utf-8", "ignore"))]
        if len(word) < 100:
            self[word] = hashes
        return hashes


_hashes = _Hashes()


def signature(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def terms(text: str, most: int = 200) -> list[int]:
    """The distinct terms of a text, in order. Identifiers and paths count as their parts."""
    words = text[: most * 25].encode("utf-8", "replace").translate(_TO_SPACES).split()
    return list(dict.fromkeys(chain.from_iterable(map(_hashes.__getitem__, words))))[:most]


def merge(older: list[Item], newer: list[Item], most: int) -> list[Item]:
    """Both lists as one; what was seen longest ago is the first to go."""
    return list(dict.fromkeys(newer + older))[:most] if newer else older[:most]


def share(part: list[int], whole: list[int]) -> float:
    """How much of `part` is found in `whole`."""
    return len(set(part).intersection(whole)) / len(part) if part else 0.0


def likeness(one: list[int], other: list[int]) -> float:
    """Cosine similarity of two sets of terms."""
    if not one or not other:
        return 0.0
    return float(len(set(one).intersection(other)) / (len(one) * len(other)) ** 0.5)


def _stems(word: str) -> list[str]:
    stems = []
    for part in _parts(word):
        if part[0] >= FIRST_UNSPACED:
            stems += [part[n : n + 2] for n in range(len(part) - 1)]
        elif len(part) > 2 and part not in FUNCTION_WORDS and part not in WORKADAY_WORDS:
            endings = SUFFIXES if part.endswith(SUFFIXES) else ()
            suffix = next((s for s in endings if part.endswith(s) and len(part) - len(s) > 2), "")
            stems.append(part.removesuffix(suffix)[:STEM_LENGTH])
    return stems


def _parts(word: str) -> list[str]:
    """Split at camelCase humps, at changes of script, and at anything that is not a letter."""
    if word.isascii() and word.isalpha() and (word[1:].islower() or word.isupper()):
        return [word.lower()]
    spaced = []
    for before, letter, after in zip(" " + word, word, word[1:] + " ", strict=False):
        hump = letter.isupper() and (before.islower() or after.islower())
        if hump or (before >= FIRST_UNSPACED) != (letter >= FIRST_UNSPACED):
            spaced.append(" ")
        spaced.append(letter if letter.isalpha() else " ")
    return "".join(spaced).casefold().split()
