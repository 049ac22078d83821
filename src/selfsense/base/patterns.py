"""Searching quickly: a pattern is compiled, and a string sought, only where it might be found.

Compiling one costs a hook up to a millisecond, and most texts hold none of its cues.
"""

from __future__ import annotations

import re
from functools import cached_property

from selfsense.base.lists import contains_any

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
MOST_WORDS = 10_000  # that are remembered


# Regular expressions that are compiled only for a text that they might match.


class Pattern:
    """`cues` are separated by `|`. The expression can match only a text that holds one of them."""

    def __init__(self, cues: str, expression: str) -> None:
        self.cues = cues.split("|")
        self.expression = expression

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.expression, re.MULTILINE)

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        return self.compiled.finditer(text) if contains_any(text, self.cues) else iter(())

    def search(self, text: str) -> re.Match[str] | None:
        return self.compiled.search(text) if contains_any(text, self.cues) else None

    def count(self, text: str) -> int:
        return len(self.compiled.findall(text)) if contains_any(text, self.cues) else 0


def line_of(match: re.Match[str]) -> str:
    """The whole line in which a match begins."""
    text = match.string
    start = text.rfind("\n", 0, match.start()) + 1
    return text[start:].partition("\n")[0].strip()


# Which of many short strings a text may hold, without a search for each of them.
# Texts are mostly made of words that have been met before, so each word is searched only once.

LONGEST_WORD = 40  # a longer one is seldom met again
_SMALL_LETTERS = bytes(
    byte if bytes([byte]).isalpha() else ord(" ") for byte in bytes(range(256)).lower()
)


class Cues:
    def __init__(self, cues: Iterable[str]) -> None:
        self.by_core: dict[str, list[str]] = {}
        for cue in cues:
            self.by_core.setdefault(_core_of(cue), []).append(cue)
        self.without_letters = self.by_core.pop("", [])
        self.plain: set[str] = set()  # the words that hold no core
        self.telling: dict[str, list[str]] = {}  # the others, each with its cues

    def likely_in(self, text: str) -> set[str]:
        """All that it holds, and perhaps more: only letters are compared, in either case."""
        found = set(self.without_letters)
        new = []
        for word in set(_letters(text).split()) - self.plain:
            if word in self.telling:
                found.update(self.telling[word])
            else:
                new.append(word)
        return found.union(self._learn(new)) if new else found

    def _learn(self, words: list[str]) -> list[str]:
        """Returns the cues that they may hold."""
        if len(self.plain) + len(self.telling) > MOST_WORDS:
            self.plain, self.telling = set(), {}
        cores = list(filter(_spaced(" ".join(words)).__contains__, self.by_core))
        for word in words:
            if len(word) > LONGEST_WORD:
                continue
            if held := list(filter(_spaced(word).__contains__, cores)):
                self.telling[word] = self._cues_of(held)
            else:
                self.plain.add(word)
        return self._cues_of(cores)

    def _cues_of(self, cores: list[str]) -> list[str]:
        return [cue for core in cores for cue in self.by_core[core]]


def _core_of(cue: str) -> str:
    """Its longest run of letters, with a space on each side where the cue ends that run."""
    letters = _letters(cue)
    run = max(letters.split(), key=len, default="")
    forms = (_spaced(run), f" {run}", f"{run} ", run)
    return next(form for form in forms if form in letters) if run else ""


def _letters(text: str) -> str:
    return text.encode("ascii", "replace").translate(_SMALL_LETTERS).decode()


def _spaced(words: str) -> str:
    return f" {words} "
