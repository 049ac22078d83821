"""Reading a payload's fields when any of them may be missing or of the wrong type."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]
else:
    Json = dict  # so that it needs no import of its own for types

# Bounds on what is read of a tool's arguments.
DEEPEST_ARGUMENT = 4
MOST_ARGUMENTS = 30
LONGEST_ARGUMENT = 4000


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[dict[str, Any]]:
    if not isinstance(value, list):
        return []
    return [each for each in value if isinstance(each, dict)]


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def number(value: object) -> int:
    if isinstance(value, (int, float)) and 0 < value < 1e15:
        return int(value)
    return 0


def blocks(message: dict[str, Any], kind: str) -> list[dict[str, Any]]:
    """The blocks of one type in a message's content."""
    return [block for block in mappings(message.get("content")) if block.get("type") == kind]


def content_text(content: object) -> str:
    """The text of a message's content, be it a string or a list of blocks."""
    if isinstance(content, str):
        return content
    texts = [block.get("text") for block in mappings(content)]
    return "\n".join(text for text in texts if isinstance(text, str))


def all_text(value: object, depth: int = 0) -> str:
    """The strings and numbers in a tool's arguments."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list) and depth < DEEPEST_ARGUMENT:
        return " ".join(all_text(item, depth + 1) for item in value[:MOST_ARGUMENTS])
    if isinstance(value, (str, int)) and not isinstance(value, bool):
        return str(value)[:LONGEST_ARGUMENT]
    return ""


def tagged(text: str, tag: str) -> str:
    """What stands in the first `<tag>` of a text."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def both_ends(text: str, most: int = 16_000, between: str = "\n\n") -> str:
    """A long text's start and end, which is where it says what it wants and how it went."""
    if len(text) <= most:
        return text
    return f"{text[: most // 2]}{between}{text[-most // 2 :]}"
