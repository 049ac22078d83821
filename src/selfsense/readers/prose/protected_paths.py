"""The files and folders that an instruction tells the agent to leave alone."""

from __future__ import annotations

from selfsense.readers.languages import english
from selfsense.readers.prose.sentences import clauses
from selfsense.readers.prose.words import has, phrases, spaced

EDITING = phrases(english.EDITING)
FORBIDDING = phrases(english.FORBIDDING)
EXCEPTIONS = frozenset(english.EXCEPTIONS.split())
AROUND_A_PATH = frozenset(english.AROUND_A_PATH.split())
NEGATION_REACH = 3  # words before the verb
SHORTEST_NAME = 3
LONGEST_NAME = 80
MOST_NAMES = 4


def protected_by(sentence: str) -> list[str]:
    """As lower-case names. None if the instruction has an exception, which we cannot weigh."""
    for clause in clauses(sentence):
        words = clause.lower().split()
        for n in range(len(words)):
            verb = spaced(" ".join(words[n : n + 2]))
            before = spaced(" ".join(words[:n][-NEGATION_REACH:]))
            if verb.startswith(EDITING) and has(before, FORBIDDING):
                return _names(words[n + 1 :])
        if "leave" in words and words[-1].strip(".!") in ("alone", "untouched"):
            return _names(words[words.index("leave") + 1 : -1])
    return []


def _names(words: list[str]) -> list[str]:
    if not EXCEPTIONS.isdisjoint(words):
        return []
    bare = [word.strip("`'\"@,!").rstrip(".") for word in words]
    names = _paths(bare) or _only_noun(bare)
    return [name[:LONGEST_NAME] for name in names if len(name) >= SHORTEST_NAME][:MOST_NAMES]


def _paths(words: list[str]) -> list[str]:
    return [word.removeprefix("./").strip("/*") for word in words if "/" in word or "." in word]


def _only_noun(words: list[str]) -> list[str]:
    nouns = [word for word in words if word not in AROUND_A_PATH]
    return nouns if len(nouns) == 1 else []
