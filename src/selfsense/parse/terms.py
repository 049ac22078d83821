"""What a text is about: its hashed word stems, and the numbers and strings written out in it."""

from __future__ import annotations

import re
from itertools import chain
from zlib import crc32

# The words that terms leave out, and those that tell English from other languages.

# Terms. Stored hashes depend on these three.

FUNCTION_WORDS = """
    about above after again against all already also always and another any anything are around
    because been before being below best better between both but can cannot could did didn does
    doesn doing don done down each either else etc even ever every everything few first for from
    further going good got great had has have having her here him his how however instead into isn
    its just last less let lets like many maybe might more most much must never next nor not nothing
    now off okay once one only other our out over own per please quite rather really right same
    shall she should since some something still such sure than thank thanks that the their them then
    there these they thing things think this those though through too two under until upon very via
    want wants was wasn way well were what when where whether which while who why will with within
    without won would yeah yep yes yet you your
"""
# Any piece of software work might use these, so they say nothing about this one.
WORKADAY_WORDS = """
    actually add added adding adds ahead bin change changed changes check checked code com const
    continue create created current currently def dev export false file files find fix fixed fixes
    fixing func function get give help home http https import issue keep know lib line lines look
    looking looks made make makes need needed needs new nil none null proceed return run running
    runs see seems self set show src string take tell tmp true try update updated use used user
    users uses using usr var work working works www
"""

# Telling English from other languages in Latin letters.

COMMON_WORDS = """
    added all and are be but by can changed does dont fixed for from has have how if is it not now
    of on or pass passed passing please removed should some that the this to updated was we were
    what when with you
"""


# What a text is about, as hashed word stems. Hashes can be stored without storing anybody's words.
# Stored sessions hold these hashes, so a change to the stemmer or its word lists changes their
# meaning. A test holds them fixed.

SKIPPED_WORDS = frozenset(f"{FUNCTION_WORDS} {WORKADAY_WORDS}".split())
SUFFIXES = tuple("ations ation ings ing ies ied ed es er s e y".split())
SHORTEST_STEM = 3
# From here up, scripts put no spaces between words, or glue particles to them.
FIRST_UNSPACED = "\u2e80"
TERM_MASK = 0xFFFFFF  # 24 bits keep a snapshot small, and collisions rare
CHARACTERS_PER_TERM = 25  # how much text is read for each term that is wanted

_PUNCTUATION = b"!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~0123456789"
_TO_SPACES = bytes.maketrans(_PUNCTUATION, b" " * len(_PUNCTUATION))


class _TermsByWord(dict[bytes, tuple[int, ...]]):
    """Each word's terms, worked out when it is first seen."""

    def __missing__(self, word: bytes) -> tuple[int, ...]:
        if len(self) > 30_000:
            self.clear()
        stems = _stems(word[:600].decode("utf-8", "ignore"))
        hashes = tuple(signature(stem) & TERM_MASK for stem in stems)
        if len(word) <= 99:
            self[word] = hashes
        return hashes


_terms_by_word = _TermsByWord()


def signature(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def terms(text: str, most: int = 200) -> list[int]:
    """The distinct terms of a text, in order. Identifiers and paths count as their parts."""
    sample = text[: most * CHARACTERS_PER_TERM].encode("utf-8", "replace")
    words = sample.translate(_TO_SPACES).split()
    found = chain.from_iterable(map(_terms_by_word.__getitem__, words))
    return list(dict.fromkeys(found))[:most]


def share(part: list[int], whole: list[int]) -> float:
    """How much of `part` is found in `whole`."""
    if not part:
        return 0.0
    return len(set(part).intersection(whole)) / len(part)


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
        elif len(part) >= SHORTEST_STEM and part not in SKIPPED_WORDS:
            stems.append(_without_suffix(part)[:6])
    return stems


def _without_suffix(word: str) -> str:
    if word.endswith(SUFFIXES):
        for suffix in SUFFIXES:
            if word.endswith(suffix) and len(word) - len(suffix) >= SHORTEST_STEM:
                return word.removesuffix(suffix)
    return word


def _parts(word: str) -> list[str]:
    """Split at camelCase humps, at changes of script, and at anything that is not a letter."""
    if _is_plain_word(word):
        return [word.lower()]
    spaced = []
    for before, letter, after in zip(" " + word, word, word[1:] + " "):
        is_hump = letter.isupper() and (before.islower() or after.islower())
        changes_script = (before >= FIRST_UNSPACED) != (letter >= FIRST_UNSPACED)
        if is_hump or changes_script:
            spaced.append(" ")
        spaced.append(letter if letter.isalpha() else " ")
    return "".join(spaced).casefold().split()


def _is_plain_word(word: str) -> bool:
    return word.isascii() and word.isalpha() and (word[1:].islower() or word.isupper())


# The numbers and strings that are written out in some code, or in a failure's message.

STRING = r""""[^"\n]{0,200}"|'[^'\n]{0,200}'"""
LITERAL = rf"{STRING}|(?<![\w.])-?\d{{1,20}}(?:\.\d{{1,20}})?(?:e-?\d{{1,3}})?\b"


def literals_in(text: str) -> list[str]:
    """Without their quotes, which a runner may print in another style."""
    return [each.strip("\"'") for each in re.findall(LITERAL, text)]


def without_literals(text: str) -> str:
    return re.sub(LITERAL, "", text)


def without_strings(text: str) -> str:
    return re.sub(STRING, "", text)
