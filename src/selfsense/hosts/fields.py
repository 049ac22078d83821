"""Reading a payload's fields when any of them may be missing or of the wrong type."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LONGEST_PROSE = 16_000


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def number(value: object) -> int:
    return int(value) if isinstance(value, (int, float)) and 0 < value < 1e15 else 0


def content_text(content: object) -> str:
    """The text of a message's content, be it a string or a list of blocks."""
    if isinstance(content, str):
        return content
    return "\n".join(block["text"] for block in mappings(content) if isinstance(block.get("text"), str))


def all_text(value: object, depth: int = 0) -> str:
    """The strings and numbers in a tool's arguments."""
    if isinstance(value, (dict, list)) and depth < 4:
        items = list(value.values() if isinstance(value, dict) else value)
        return " ".join(all_text(item, depth + 1) for item in items[:30])
    return str(value)[:4000] if isinstance(value, (str, int)) and not isinstance(value, bool) else ""


def tagged(text: str, tag: str) -> str:
    """What stands in the first `<tag>` of a text."""
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def both_ends(text: str, most: int = LONGEST_PROSE) -> str:
    """A long text's start and end, which is where it says what it wants and how it went."""
    return text if len(text) <= most else f"{text[: most // 2]}\n\n{text[-most // 2 :]}"
