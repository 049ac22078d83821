"""Regular expressions that are compiled only for a text that they might match.

Compiling one costs a hook up to a millisecond, and most texts hold none of its cues.
"""

from __future__ import annotations

import re
from functools import cached_property

from selfsense.base.lists import contains_any

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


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
