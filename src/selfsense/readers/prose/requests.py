"""The person's own words in a prompt, and whether they agree, object or move on."""

from __future__ import annotations

from selfsense.readers.prose.sentences import prose_lines
from selfsense.readers.prose.words import joined

FILLERS = frozenset(
    """
    actually again ah also and btw but good great hmm important just no nope note now oh ok okay
    please pls plus right so sure thanks then wait well yeah yep yes yup
""".split()
)
LOG_OPENINGS = (
    *("===", "│", "❯", "$ ", "⎿", "|", "at ", "[", "{", "}", "#"),
    *("error:", "warning:", "traceback"),
)

TYPED_LENGTH = 1200  # past this, most of a prompt was pasted


def own_words(prompt: str) -> str:
    """What the person typed, without pasted plans, logs and code."""
    lines = prose_lines(prompt)
    if sum(map(len, lines)) > TYPED_LENGTH:
        lines = _around_the_paste(lines)
    return "\n".join(line for line in lines if not _is_code_or_log(line))


def _around_the_paste(lines: list[str]) -> list[str]:
    """The first paragraph and the last; or the first alone, since a document runs to the end."""
    first, *rest = "\n".join(lines).strip().split("\n\n")
    is_document = any(line.startswith("#") for line in lines)
    ends = [first] if is_document else [first, *rest[-1:]]
    return "\n".join(end[:TYPED_LENGTH] for end in ends).split("\n")


def _is_code_or_log(line: str) -> bool:
    if line.startswith(("    ", "\t")):
        return True
    start = line.lstrip()
    return start.lower().startswith(LOG_OPENINGS) and not start.startswith(("at least", "at the"))


def without_fillers(words: str) -> str:
    parts = words.split()
    while parts and (parts[0] in FILLERS or parts[0].isdigit()):
        del parts[0]
    return joined(parts)
