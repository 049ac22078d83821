"""Making somebody else's text safe to show."""

from __future__ import annotations

REPLACEMENT = "\ufffd"
# Escapes and runs of spaces shrink, so more of a text is read than will be shown.
READ_AHEAD = 4
MINUTES_PER_DAY = 24 * 60


def without_escapes(text: str) -> str:
    """Drop terminal colour and cursor codes."""
    if "\x1b[" not in text:
        return text
    first, *rest = text.split("\x1b[")
    return first + "".join(part.lstrip("0123456789;?")[1:] for part in rest)


def without_controls(line: str) -> str:
    if line.isprintable():
        return line
    return "".join(c if c.isprintable() or c == "\t" else REPLACEMENT for c in line)


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would act on."""
    return without_controls(" ".join(without_escapes(text).split()))


def clip(text: str, most: int) -> str:
    line = printable(text[: most * READ_AHEAD])
    if len(line) <= most:
        return line
    return line[: most - 1].rstrip() + "…"


def quote(text: str, most: int = 100, most_words: int = 0) -> str:
    """A short quotation that can close neither its own marks nor a tag around it."""
    words = clip(text, most).replace("«", '"').replace("»", '"').split(" ")
    most_words = most_words or most // 5
    kept = " ".join(words[:most_words])
    if len(words) > most_words:
        kept += "…"
    if ">" in kept or "</" in kept:
        kept = kept.replace("<", "‹")
    return f"«{kept}»"


def unquoted(text: str) -> str:
    """For a line of the receipt, which no model reads."""
    return text.replace("«", "").replace("»", "")


def count(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"


def age(seconds: float) -> str:
    minutes = max(0, int(seconds // 60))
    if minutes < 2 * 60:
        return f"{minutes} min"
    if minutes < 2 * MINUTES_PER_DAY:
        return f"{minutes // 60} h"
    return f"{minutes // MINUTES_PER_DAY} days"
