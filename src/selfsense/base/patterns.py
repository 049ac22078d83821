"""Regular expressions that are compiled only for a text that they might match.

Compiling one costs a hook up to a millisecond, and most texts hold none of its cues.
"""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class Pattern:
    """`cues` are separated by `|`. The expression can match only a text that holds one of them."""

    def __init__(self, cues: str, expression: str) -> None:
        self.cues = cues.split("|")
        self.expression = expression

    def matches(self, text: str) -> Iterator[re.Match[str]]:
        if any(map(text.__contains__, self.cues)):
            return re.finditer(self.expression, text, re.MULTILINE)
        return iter(())

    def search(self, text: str) -> re.Match[str] | None:
        return next(self.matches(text), None)

    def count(self, text: str) -> int:
        return sum(1 for _ in self.matches(text))


def line_of(match: re.Match[str]) -> str:
    """The whole line in which a match begins."""
    text = match.string
    start = text.rfind("\n", 0, match.start()) + 1
    return text[start:].partition("\n")[0].strip()
