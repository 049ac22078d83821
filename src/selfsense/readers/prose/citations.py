"""The files that a reply cites."""

from __future__ import annotations

from selfsense.readers.languages import english
from selfsense.readers.prose.sentences import sentences
from selfsense.readers.prose.words import has, phrases, spaced

FILE_ENDINGS = tuple(
    """.py .js .jsx .ts .tsx .go .rs .java .kt .rb .php .c .h .cpp .cs .swift .sh .md .json .toml .yaml .yml .sql
    .css .html""".split()
)
NOT_THERE_YET = phrases(english.NOT_THERE_YET)


def cited_files(reply: str) -> list[str]:
    """Paths with a folder in them that the reply speaks of as existing."""
    cited = []
    for sentence in sentences(reply):
        if "/" in sentence and not has(spaced(sentence), NOT_THERE_YET):
            for word in sentence.split():
                path = word.strip("`'\"()[],;*").rstrip(".").strip("`").partition(":")[0]
                plain = (
                    path.replace("/", "")
                    .replace(".", "")
                    .replace("_", "")
                    .replace("-", "")
                    .isalnum()
                )
                if (
                    plain
                    and "/" in path
                    and path.endswith(FILE_ENDINGS)
                    and "..." not in path
                    and len(path) < 200
                ):
                    cited.append(path)
    return list(dict.fromkeys(cited))[:12]
