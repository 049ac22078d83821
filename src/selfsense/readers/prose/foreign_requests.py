"""What the person says in another language: their reactions, and what they ask for."""

from __future__ import annotations

import re

from selfsense.model import permission

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.readers.languages.language import Language

LATIN_RUN = r"[!-~]{1,200}"
BORROWED_ASSENT = "ok(?:ay)?|yes|go"
GIT_WORDS = "git|github|origin|main|master|develop|branch|commits?|push|pr|repo~|--[a-z-]{1,20}"
PUNCTUATION = r"[.!?,。！？，、]"


def is_assent(text: str, language: Language) -> bool:
    known = (language.THANKS, language.GOING_ON, language.ASSENT, BORROWED_ASSENT)
    return language.is_only(language.plain(text), *known)


def goes_on(text: str, language: Language) -> bool:
    """Only as a clause of its own: these short words are also parts of longer ones."""
    opening = clauses(language.plain(text), language)[0]
    return is_assent(opening, language) and language.has(language.GOING_ON, opening)


def signs_off(text: str, language: Language) -> bool:
    plain = language.plain(text)
    complains = language.has(language.STILL_BROKEN, plain) or language.has(language.FAULT, plain)
    return language.has(language.THANKS, plain) and not complains


def declines(text: str, language: Language) -> bool:
    plain = language.plain(text).strip(".!。！")
    if language.has(language.DECLINING, plain) or language.has(language.FORBIDDING, plain):
        return True
    return language.has(language.NEGATION, plain) and not is_assent(text, language)


def says_still_broken(text: str, language: Language) -> bool:
    """Not under a condition, as in "if it still fails, revert it"."""
    plain = language.plain(text)
    match = language.search(language.STILL_BROKEN, plain)
    if match is None:
        return False
    before = re.split(PUNCTUATION, plain[: match.start()])[-1]
    after = re.split(PUNCTUATION, plain[match.end() :])[0]
    around = before if language.NEGATION_COMES_FIRST else match[0] + after
    return not language.has(language.UNSURE, around)


def describes_a_fault(text: str, language: Language) -> bool:
    return language.has(language.FAULT, language.plain(text))


def clauses(text: str, language: Language) -> list[str]:
    # Where the verb comes last, a comma more often parts the things that one verb governs.
    phrases = re.split("[,;；]", text) if language.NEGATION_COMES_FIRST else [text]
    return [clause for phrase in phrases for clause in language.split(language.AND, phrase)]


def asked(sentence: str, language: Language) -> str:
    """What it asks for, as English verbs beside its own names of commands and files."""
    found = [_in_english(clause, language) for clause in asking_clauses(sentence, language)]
    return ", ".join(filter(None, found))


def to_destroy(sentence: str, language: Language) -> list[str]:
    """Permissions. Only a clause whose every word is known can be said to name its object."""
    found = []
    known = (language.NEUTRAL, language.ALL, language.ASSENT)
    for clause in asking_clauses(sentence, language):
        verbs, rest = verbs_in(language.without(clause, language.OWN_CHANGES), language)
        if {"reset", "delete", "drop"}.isdisjoint(verbs):
            continue
        if language.has(language.OWN_CHANGES, clause) and language.is_only(rest, *known):
            found.append(permission.ALL_CHANGES)
        for name in re.findall(LATIN_RUN, rest):
            is_named = language.is_only(rest.replace(name, " ", 1), *known)
            if is_named and not language.is_only(name, *known):
                found.append(permission.to_remove(name.rstrip(".!")))
    return found


def asks_for_something(sentence: str, language: Language) -> bool:
    """Besides whatever it forbids."""
    rest = " ".join(asking_clauses(sentence, language))
    return not language.is_only(rest, language.UNASKED, language.NEUTRAL)


def asking_clauses(sentence: str, language: Language) -> Iterator[str]:
    """A prohibition reaches to the next "but"."""
    for part in language.split(language.BUT, language.plain(sentence)):
        for clause in clauses(part, language):
            if language.has(language.FORBIDDING, clause):
                break
            if not language.has(language.DECLINING, clause.strip()):
                yield _before_a_negation(clause, language)


def _before_a_negation(clause: str, language: Language) -> str:
    if not language.NEGATION_COMES_FIRST:
        return clause
    return language.split(language.NEGATION, clause)[0]


def verbs_in(clause: str, language: Language) -> tuple[list[str], str]:
    """The English of its verbs, and the clause without them."""
    found = []
    for english, verb in language.VERBS.items():
        if language.has(verb, clause):
            found.append(english)
            clause = language.without(clause, verb)
    return found, clause


def _is_gits(verb: str, clause: str, language: Language) -> bool:
    """The word for "push" may also move a button. Where the object follows, it must be git's."""
    if verb not in ("push", "commit") or not language.NEGATION_COMES_FIRST:
        return True
    following = language.split(language.VERBS[verb], clause)[-1]
    known = (language.NEUTRAL, language.ALL, language.ASSENT, language.THANKS, GIT_WORDS)
    return language.is_only(following, *known, *language.VERBS.values())


def _in_english(clause: str, language: Language) -> str:
    verbs = [verb for verb in verbs_in(clause, language)[0] if _is_gits(verb, clause, language)]
    if language.has(language.CHECKS["tests"], clause) or "test" in clause:
        verbs = [f"{verb} tests" for verb in verbs]
    if "run" in verbs:
        verbs.append("use")
    # Portuguese "no" means "in the".
    names = [word for word in re.findall(LATIN_RUN, clause) if word != "no"]
    # Many languages borrow git's word as a noun, and say "do a push".
    borrowed = [name for name in names[-1:] if name.strip(".!?") in ("commit", "push")]
    # Each verb also stands alone, since these words are not in the order of English.
    return ", ".join([" ".join(verbs + names), *verbs, *borrowed])
