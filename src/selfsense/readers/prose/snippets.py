"""The commands and paths that a Markdown text holds."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def code_snippets(text: str) -> Iterator[tuple[int, str]]:
    """(line number, code): fenced and indented lines, spans in backticks, and lines with a path."""
    in_fence = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip().startswith(("```", "~~~")):
            in_fence = not in_fence
            continue
        for code in _code_in(line, in_fence):
            yield number, code


def _code_in(line: str, in_fence: bool) -> list[str]:
    bare = line.strip()
    if "`" in bare and not in_fence:
        return list(filter(str.strip, bare.split("`")[1::2]))
    if not bare or bare.startswith("#"):
        return []
    if in_fence or line.startswith("    ") or any(map(_is_flag_or_path, bare.split())):
        return [bare.removeprefix("$ ")]
    return []


def _is_flag_or_path(word: str) -> bool:
    if word.startswith("--") and word[2:3].isalpha():
        return True
    return "/" in word and "." in word[:-1]
