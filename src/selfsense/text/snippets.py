"""The commands and paths that a Markdown text holds."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def code_snippets(text: str) -> Iterator[tuple[int, str]]:
    """(line number, code): fenced and indented lines, spans in backticks, and bare lines with a path or a flag."""
    fenced = False
    for number, line in enumerate(text.split("\n"), 1):
        bare = line.strip()
        if bare.startswith(("```", "~~~")):
            fenced = not fenced
        elif "`" in bare and not fenced:
            yield from ((number, span) for span in bare.split("`")[1::2] if span.strip())
        elif bare and not bare.startswith("#") and (fenced or line.startswith("    ") or _names_code(bare)):
            yield number, bare.removeprefix("$ ")


def _names_code(line: str) -> bool:
    return any((w[:2] == "--" and w[2:3].isalpha()) or ("/" in w and "." in w[:-1]) for w in line.split())
