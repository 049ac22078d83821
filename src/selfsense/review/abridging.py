"""Shortening a text to its most telling lines."""

from __future__ import annotations

from selfsense.base.display import without_controls
from selfsense.base.lists import contains_any

GAP = "…"
LONGEST_LINE = 400
IN_OUTPUT = ("fail", "error", "warn", "passed", "skipped", "denied", "fatal", "not found", "✗", "✕")
IN_A_DIFF = ("assert", "expect", "skip", "ignore", "disable", "lint", "noqa", "todo", "[x]")


def of_prose(text: str, most: int) -> str:
    """Its start and its end."""
    text = "\n".join(lines_of(text, len(text)))
    start = most * 3 // 5
    return text if len(text) <= most else f"{text[:start]}{GAP}\n{GAP}{text[start - most + 3 :]}"


def of_output(text: str, most: int) -> str:
    return of_output_lines(lines_of(text, min(LONGEST_LINE, most)), most, [])


def of_output_lines(lines: list[str], most: int, wanted: list[int]) -> str:
    """How a command ended is mostly at the end. The `wanted` lines come next."""
    places = list(range(len(lines)))
    ends = [place for pair in zip(reversed(places), places) for place in pair]
    first = [*places[-1:], *wanted, *reversed(_telling(lines, IN_OUTPUT))]
    return chosen(lines, most, first, ends)


def of_diff(text: str, most: int) -> str:
    lines = lines_of(text, min(LONGEST_LINE, most))
    removed = [place for place, line in enumerate(lines) if line.startswith("-")]
    added = [place for place, line in enumerate(lines) if not line.startswith("-")]
    in_turn = [each[n] for n in range(len(lines)) for each in (added, removed) if n < len(each)]
    return chosen(lines, most, _telling(lines, IN_A_DIFF), in_turn)


def diff_of(removed: str, added: str) -> str:
    """The lines that are on only one side."""
    before, after = ([line.strip() for line in text.splitlines()] for text in (removed, added))
    kept = set(before) & set(after) | {""}
    gone = [f"- {line}" for line in before if line not in kept]
    return "\n".join(gone + [f"+ {line}" for line in after if line not in kept])


def lines_of(text: str, longest: int) -> list[str]:
    lines = [" ".join(line.split()) for line in text.splitlines()]
    cut = [line if len(line) <= longest else line[: longest - 1] + GAP for line in lines if line]
    return list(map(without_controls, cut))


def _telling(lines: list[str], signs: tuple[str, ...]) -> list[int]:
    return [place for place, line in enumerate(lines) if contains_any(line.lower(), signs)]


def chosen(lines: list[str], most: int, first: list[int], others: list[int]) -> str:
    """The `first` lines may take two thirds of the room. They all keep their order."""
    taken: set[int] = set()
    used = 0
    for places, room in ((first, most * 2 // 3), (others, most)):
        for place in places:
            if place in taken:
                continue
            if taken and used + len(lines[place]) > room:
                break
            taken.add(place)
            used += len(lines[place]) + 1
    shown = [line if place in taken else GAP for place, line in enumerate(lines)]
    return "\n".join(
        line for n, line in enumerate(shown) if line != GAP or shown[n - 1 : n] != [GAP]
    )
