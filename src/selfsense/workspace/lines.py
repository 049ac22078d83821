"""Whether the lines that somebody wrote are still there. Spacing and punctuation do not count."""

from __future__ import annotations

import re

from selfsense.base.lists import same_at_start

NOT_A_WORD = rb"[^\w\n\x80-\xff]+"
WORD = rb"[\w\x80-\xff]+"
TOKEN = rb"[A-Za-z\x80-\xff]+|[0-9]+|[<>=!&|+*/%-]"
CONFLICT_MARKS = rb"(?m)^(?:<{7}|>{7}|\|{7}) .*"
SAMPLE = 200  # lines; each is searched for in a whole file
SHORTEST_SOUGHT = 6  # letters; a shorter line could be part of any other
BINARY_SIGN_REACH = 8000  # bytes, as in git


def is_binary(content: bytes) -> bool:
    return b"\0" in content[:BINARY_SIGN_REACH]


def of(content: bytes) -> list[bytes]:
    """Only the letters and digits of each line that has any."""
    if b"<<<<<<< " in content:
        content = re.sub(CONFLICT_MARKS, b"", content)
    return re.sub(NOT_A_WORD, b"", content).split()


def sample(lines: list[bytes]) -> list[bytes]:
    return lines[:: len(lines) // SAMPLE + 1]


def missing_from(lines: list[bytes], others: list[bytes]) -> list[bytes]:
    """A line that has been wrapped, or joined to the next, is still there."""
    exact, joined = set(others), b"".join(others)
    absent = [line for line in lines if line not in exact]
    return [line for line in absent if len(line) < SHORTEST_SOUGHT or line not in joined]


def without_a_like(lines: list[bytes], others: list[bytes], share: float) -> list[bytes]:
    """Those with which no other line has that share of their start and end in common."""
    return [line for line in lines if not any(_common(line, each) >= share for each in others)]


def _common(line: bytes, other: bytes) -> float:
    start = same_at_start(line, other)
    end = same_at_start(line[start:][::-1], other[start:][::-1])
    return (start + end) / len(line)


def tokens_of(content: bytes) -> list[bytes]:
    """Its words, numbers and operators. A formatter changes none of these."""
    return re.findall(TOKEN, content)


def tokens_changed(before: bytes, after: bytes) -> tuple[set[bytes], set[bytes]]:
    """Those that it now has more often, and those that it has less often."""
    from collections import Counter

    old, new = Counter(before.splitlines()), Counter(after.splitlines())
    removed, added = (b"\n".join(each.elements()) for each in (old - new, new - old))
    old, new = Counter(tokens_of(removed)), Counter(tokens_of(added))
    return set(new - old), set(old - new)


def words_of(content: bytes) -> set[bytes]:
    return set(re.findall(WORD, content))
