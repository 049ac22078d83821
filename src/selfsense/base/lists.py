"""Small operations on lists, most of them to keep one bounded."""

from __future__ import annotations

from itertools import filterfalse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, TypeVar

    Item = TypeVar("Item")


def distinct(items: Iterable[Item]) -> list[Item]:
    """Each item once, in order."""
    return list(dict.fromkeys(items))


def merge(older: list[Item], newer: list[Item], most: int) -> list[Item]:
    """Both lists as one, newest first. What was seen longest ago is the first to go."""
    if not newer:
        return older[:most]
    fresh = dict.fromkeys(newer)
    return [*fresh, *filterfalse(fresh.__contains__, older)][:most]


def appended(items: list[Item], item: Item, most: int) -> list[Item]:
    """With one more at the end, and the oldest dropped if there are too many."""
    return [*items, item][-most:]


def first_and_last(items: list[Item], first: int, last: int) -> list[Item]:
    return items[:first] + items[first:][-last:]


def drop_oldest(items: dict[Any, Any], most: int) -> None:
    while len(items) > most:
        del items[next(iter(items))]


def contains_any(text: str, parts: Iterable[str]) -> bool:
    for part in parts:  # noqa: SIM110 - `any` takes nearly twice as long, and this is called most
        if part in text:
            return True
    return False


def pairwise(items: Sequence[Item]) -> Iterable[tuple[Item, Item]]:
    """Each item with the next. Python 3.9's `itertools` lacks this."""
    return zip(items, items[1:])


def same_at_start(one: Sequence[object], other: Sequence[object]) -> int:
    pairs = enumerate(zip(one, other))
    return next((number for number, (a, b) in pairs if a != b), min(len(one), len(other)))


def fitting(items: list[Item], size_of: Callable[[Item], int], room: int) -> list[Item]:
    """Each in turn, if there is still room for it."""
    kept = []
    for item in items:
        if (size := size_of(item)) <= room:
            kept.append(item)
            room -= size
    return kept
