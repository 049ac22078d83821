"""The files and folders that an instruction puts out of bounds."""

from __future__ import annotations

from selfsense.text.instructions import NEGATIONS, split_clauses
from selfsense.text.prose import has, phrases, spaced

KEEP_OUT = phrases("touch, edit, modify, change, alter, rewrite, write to, editing, touching, modifying, changing")
EXCEPTIONS = frozenset("unless except outside without other but else".split())
PADDING = frozenset(
    "the any anything in under inside our my files file folder directory dir to existing or and".split()
)


def fenced_off(sentence: str) -> list[str]:
    """As lower-case names. None if the instruction has an exception, which we cannot weigh."""
    for clause in split_clauses(sentence):
        words = clause.lower().split()
        for n in range(len(words)):
            verb, before = spaced(" ".join(words[n : n + 2])), spaced(" ".join(words[:n][-3:]))
            if verb.startswith(KEEP_OUT) and has(before, NEGATIONS):
                return _names(words[n + 1 :])
        if words[-1:] and words[-1].strip(".!") in ("alone", "untouched") and "leave" in words:
            return _names(words[words.index("leave") + 1 : -1])
    return []


def _names(words: list[str]) -> list[str]:
    if not EXCEPTIONS.isdisjoint(words):
        return []
    bare = [word.strip("`'\"@,!").rstrip(".") for word in words]
    paths = [word.removeprefix("./").strip("/*") for word in bare if "/" in word or "." in word]
    nouns = [word for word in bare if word not in PADDING]
    return [name[:80] for name in paths or (nouns if len(nouns) == 1 else []) if len(name) > 2][:4]
