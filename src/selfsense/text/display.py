"""Making somebody else's text safe to show."""

from __future__ import annotations


def without_escapes(text: str) -> str:
    """Drop terminal colour and cursor codes."""
    if "\x1b[" not in text:
        return text
    first, *rest = text.split("\x1b[")
    return first + "".join(part.lstrip("0123456789;?")[1:] for part in rest)


def printable(text: str) -> str:
    """One line, with nothing in it that a terminal would act on."""
    line = " ".join(without_escapes(text).split())
    return line if line.isprintable() else "".join(c if c.isprintable() else "\ufffd" for c in line)


def clip(text: str, most: int) -> str:
    line = printable(text[: most * 4])
    return line if len(line) <= most else line[: most - 1].rstrip() + "…"


def quote(text: str, most: int = 100, most_words: int = 0) -> str:
    """A short quotation that can close neither its own marks nor a tag that the host wraps around it."""
    words = clip(text, most).replace("«", '"').replace("»", '"').split(" ")
    most_words = most_words or most // 5
    kept = " ".join(words[:most_words]) + "…" * (len(words) > most_words)
    return "«" + (kept.replace("<", "‹") if ">" in kept or "</" in kept else kept) + "»"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)


def age(seconds: float) -> str:
    minutes = max(0, int(seconds // 60))
    return f"{minutes} min" if minutes < 120 else f"{minutes // 60} h" if minutes < 2880 else f"{minutes // 1440} days"
