"""The files that a reply cites."""

from __future__ import annotations

import re

from selfsense.base.lists import distinct
from selfsense.readers.prose.sentences import is_foreign, sentences
from selfsense.readers.prose.words import has, phrases, spaced

EXTENSIONS = "py|jsx?|tsx?|go|rs|java|kt|rb|php|c|h|cpp|cs|swift|sh|md|json|toml|ya?ml|sql|css|html"
# A whole word with a folder in it, perhaps in quotes or brackets, perhaps with a line number.
CITED_PATH = (
    r"(?<![^\s`'\"(\[*])"
    rf"((?:[\w.-]{{0,60}}/){{1,12}}[\w.-]{{1,80}}\.(?:{EXTENSIONS}))"
    r"(?![\w/-]|\.\w)"
)
# A sentence with one of these need not mean that its files exist.
NOT_THERE_YET = phrases("""
    create, add, new, would, could, will, should, can, if, remove, removed, delete, deleted,
    renamed, moved, no, not, missing, doesnt, example, e g, such as, like, old, was, propose,
    suggest, plan
""")


def cited_files(reply: str) -> list[str]:
    """Paths with a folder in them that the reply speaks of as existing."""
    if is_foreign(reply):
        return []  # it may be saying that they are missing
    cited = []
    for sentence in sentences(reply):
        if "/" in sentence and not has(spaced(sentence), NOT_THERE_YET):
            cited += re.findall(CITED_PATH, sentence)
    return distinct(path for path in cited if "..." not in path)[:12]
