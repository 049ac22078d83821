"""A rule's globs and regular expressions: what they cover, and the text that they must have."""

from __future__ import annotations

import re
import sys

from selfsense.base.system import IGNORES_CASE
from selfsense.rules.rule import PATTERN_OPENING, HouseRule

# Whether a rule's path or glob covers a file.

ANY_FOLDERS = "**"


def covers(glob: str, path: str, base: str = "") -> bool:
    """As in a .gitignore in the folder `base`: with a slash before its end, it starts there."""
    parts = _names(glob)
    if "/" not in glob.rstrip("/"):
        parts.insert(0, ANY_FOLDERS)
    elif path.startswith("/"):  # it lies outside the project
        return glob.startswith(("/", ANY_FOLDERS)) and _begins(_names(path), parts)
    elif IGNORES_CASE and ANY_FOLDERS not in parts[:1]:
        return _begins(_names(path.lower()), _names(f"{base}/{glob}".lower()))
    return _begins(_names(path), [*_names(base), *parts])


def lies_in(glob: str, folder: str, base: str = "") -> bool:
    """Whether deleting that folder deletes the one in which the glob starts."""
    above = _names(folder)
    return "/" in glob.rstrip("/") and _names(f"{base}/{glob}")[: len(above)] == above != []


def mentions(written: str, path: str) -> bool:
    """A path in prose may start at any folder. A bare name may be in any case."""
    if "/" not in written:
        written, path = written.lower(), path.lower()
    return _begins(_names(path), [ANY_FOLDERS, *_names(written)])


def without_braces(glob: str) -> list[str]:
    before, _, rest = glob.partition("{")
    choices, closed, after = rest.partition("}")
    return [before + choice + after for choice in choices.split(",")] if closed else [glob]


def _names(path: str) -> list[str]:
    return [name for name in path.split("/") if name not in ("", ".")]


def _begins(names: list[str], parts: list[str]) -> bool:
    """Whether the parts match the path, or a folder above it."""
    reached = {0}
    for part in parts:
        if part == ANY_FOLDERS and reached:
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and _is_named(names[n], part)}
    return bool(reached)


def _is_named(name: str, part: str) -> bool:
    if name == part or not any(mark in part for mark in "*?["):
        return name == part
    from fnmatch import fnmatchcase

    return fnmatchcase(name, part)


# A rule's regular expression: the text that it cannot match without, and searching with it.
# With it the shell gate knows which calls to let through, and a hook compiles only the expressions
# that may match. Whatever is not understood here asks for nothing, which is safe.

# The plain text that a regular expression cannot match without.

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


def cues_of(expression: str) -> Ways:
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


# Searching with a rule's regular expression, which may be one that never ends.

PATIENCE = 0.25  # seconds


def expression_in(pattern: str) -> str:
    return pattern[len(PATTERN_OPENING) : -1]


def may_match(rule: HouseRule, pattern: str, text: str) -> bool:
    if "(?" in pattern:
        text = text.lower() if ignores_case(pattern) else text
    return any(all(map(text.__contains__, way)) for way in rule.cues.get(pattern, [[]]))


def matching(rule: HouseRule, pattern: str, texts: list[str]) -> list[str]:
    """Those in which it is found. Raises TimeoutError."""
    if not texts or not may_match(rule, pattern, "\n".join(texts)):
        return []
    return _found_in(re.compile(expression_in(pattern)), texts)


if sys.platform == "win32":  # it has no timer that can stop a search

    def _found_in(expression: re.Pattern[str], texts: list[str]) -> list[str]:
        return list(filter(expression.search, texts))

else:

    def _found_in(expression: re.Pattern[str], texts: list[str]) -> list[str]:
        import signal

        usual = signal.signal(signal.SIGALRM, _give_up)
        signal.setitimer(signal.ITIMER_REAL, PATIENCE)
        try:
            return list(filter(expression.search, texts))
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, usual)

    def _give_up(*_: object) -> None:
        raise TimeoutError
