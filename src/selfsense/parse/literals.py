"""The numbers and strings that are written out in some code, or in a failure's message."""

from __future__ import annotations

import re

STRING = r""""[^"\n]{0,200}"|'[^'\n]{0,200}'"""
LITERAL = rf"{STRING}|(?<![\w.])-?\d{{1,20}}(?:\.\d{{1,20}})?(?:e-?\d{{1,3}})?\b"


def literals_in(text: str) -> list[str]:
    """Without their quotes, which a runner may print in another style."""
    return [each.strip("\"'") for each in re.findall(LITERAL, text)]


def without_literals(text: str) -> str:
    return re.sub(LITERAL, "", text)


def without_strings(text: str) -> str:
    return re.sub(STRING, "", text)
