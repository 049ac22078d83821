"""The plain text that a regular expression cannot match without.

With it the shell gate knows which calls to let through, and a hook compiles only the expressions
that may match. Whatever is not understood here asks for nothing, which is safe.
"""

from __future__ import annotations

import re

MOST_WAYS = 24
PIECE = (
    r"(?s)\\(?:x\w\w|u\w{4}|U\w{8}|N\{[^}]*\}|\d+|.)"  # an escape
    r"|\[\^?\]?(?:\\.|[^\]\\])*\]"  # a set of characters
    r"|\((?:\?(?:P<\w+>|<?[=!]|[a-z-]*:|>)?)?"  # the opening of a group
    r"|(?:[*+?]|\{\d*,\d*\}|\{\d+\})[?+]?"  # a repeat
    r"|."
)
REPEAT = r"[*+?]|\{[\d,]"
OPTIONAL = r"[*?]|\{0*[,}]"
FLAGS = r"(?:\(\?[aimsu]+\))*"
NOT_UNDERSTOOD = r"\(\?(?:#|[a-z]*x)"  # comments, in which anything may stand
ANY_CASE = r"\(\?[a-z]*i"

Ways = list[list[str]]


def ignores_case(expression: str) -> bool:
    return "(?" in expression and re.search(ANY_CASE, expression) is not None


def of(expression: str) -> Ways:
    """A matching text holds all the strings of one of these lists. The expression is valid."""
    if re.search(NOT_UNDERSTOOD, expression):
        return [[]]
    pieces = re.findall(PIECE, re.sub(f"^{FLAGS}", "", expression))
    ways = _alternatives(pieces[::-1])
    if ignores_case(expression):
        return [[cue.lower() for cue in way if cue.isascii()] for way in ways]
    return ways


def _alternatives(pieces: list[str]) -> Ways:
    """Up to the end of the group. It takes the pieces from the end of the list."""
    ways = _sequence(pieces)
    while pieces and pieces.pop() == "|":
        ways += _sequence(pieces)
    return [[]] if [] in ways or len(ways) > MOST_WAYS else ways


def _sequence(pieces: list[str]) -> Ways:
    ways: Ways = [[]]
    run = ""
    while pieces and pieces[-1] not in "|)":
        piece = pieces.pop()
        inner = _alternatives(pieces) if piece.startswith("(") else [[]]
        repeat = pieces.pop() if pieces and re.match(REPEAT, pieces[-1]) else ""
        is_needed = not re.match(OPTIONAL, repeat)
        letter = _letter(piece)
        run += letter if is_needed else ""
        if repeat or not letter:
            ways, run = _and(ways, [[run]] if run else [[]]), ""
        if is_needed and _must_match(piece):
            ways = _and(ways, inner)
    return _and(ways, [[run]] if run else [[]])


def _letter(piece: str) -> str:
    """The one character for which it stands, if it does."""
    if piece.startswith("\\"):
        return "" if piece[1].isalnum() else piece[1]
    return "" if piece[0] in "[(.^$" else piece


def _must_match(opening: str) -> bool:
    return opening == "(" or (opening.startswith("(?") and opening[-1] in ":>=")


def _and(ways: Ways, more: Ways) -> Ways:
    if len(ways) * len(more) > MOST_WAYS:
        return ways
    return [way + other for way in ways for other in more]
