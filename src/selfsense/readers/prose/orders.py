"""Telling a sentence that asks for an act from one that only mentions it."""

from __future__ import annotations

from itertools import takewhile

from selfsense.readers.languages.english import permission_words, prompt_words
from selfsense.readers.prose.words import has, phrases

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

ENQUIRIES = phrases(permission_words.ENQUIRIES)
SUGGESTIONS = phrases(permission_words.SUGGESTIONS)
OWN_PLANS = phrases(permission_words.OWN_PLANS)
OWN_PURPOSES = phrases(permission_words.OWN_PURPOSES)
FALSE_PROHIBITIONS = phrases(permission_words.FALSE_PROHIBITIONS)
BEFORE_AN_ORDER = frozenset(f"{prompt_words.FILLERS} {permission_words.BEFORE_A_VERB}".split())
AFTER_AN_ORDER = frozenset(permission_words.AFTER_A_VERB.split())
AFTER_AN_OBJECT = frozenset(permission_words.AFTER_AN_OBJECT.split())
DETERMINERS = frozenset(permission_words.DETERMINERS.split())
DESTINATIONS = frozenset(permission_words.DESTINATIONS.split())
GIT_PLACES = frozenset(permission_words.GIT_PLACES.split())
GIT_THINGS = GIT_PLACES.union(permission_words.GIT_THINGS.split())
BRANCH_PREFIXES = frozenset(permission_words.BRANCH_PREFIXES.split())
PURPOSES = frozenset(permission_words.PURPOSES_OF_A_PUSH.split())
TRIGGERS = frozenset(permission_words.TRIGGERS.split())
OPENING_AN_OBJECT = (DETERMINERS | GIT_THINGS | DESTINATIONS | {"up"}) - {"commit"}
BEFORE_A_NOUN = ("a", "the", "new", "one", "last", "latest", "previous")
BEFORE_AN_EVENT = ("on", "after", "before", "each", "every", "per", "i")  # as in "runs on push"
BEFORE_WE = ("can", "could", "shall", "please")
MAKING = ("add", "do", "make", "create")  # before "a commit" or "commits"
PUTTING = ("as", "in", "into")


def only_enquires(words: str) -> bool:
    """ "Did you push?" asks for an answer, and "why don't you push" for a push."""
    return words.startswith(ENQUIRIES) and not words.startswith(SUGGESTIONS)


def is_the_speakers_plan(words: str) -> bool:
    return has(words, OWN_PLANS) and " you " not in words


def without_false_prohibitions(words: str) -> str:
    """ "Don't forget to push" forbids nothing."""
    for phrase in FALSE_PROHIBITIONS:
        words = words.replace(phrase, " please ")
    return words


def without_own_purpose(words: str) -> str:
    """ "Fix it so I can push" asks only for the fix."""
    for phrase in OWN_PURPOSES:
        words = words.partition(phrase)[0]
    return f"{words.rstrip()} "


def orders(forms: list[str], words: str) -> bool:
    """Whether one of these stands as a verb, and not as in "add push notifications"."""
    return any(True for _ in _after_the_verb(forms, words))


def orders_of_git(forms: list[str], words: str) -> bool:
    """The same, with git's meaning: not as in "push the button"."""
    return any(_is_gits(rest, forms[0]) for rest in _after_the_verb(forms, words))


def _after_the_verb(forms: list[str], words: str) -> Iterator[list[str]]:
    padded = ["please", "please", *words.split(), "please"]
    for n, word in enumerate(padded):
        if word not in forms:
            continue
        before = padded[n - 1]
        leading = set(padded[max(0, n - 3) : n])
        if before in BEFORE_A_NOUN:
            is_verb = not leading.isdisjoint(MAKING + PUTTING)
        elif word == "commits":
            is_verb = not leading.isdisjoint(MAKING)
        elif before in BEFORE_AN_EVENT:
            is_verb = False
        elif before == "we":
            is_verb = padded[n - 2] in BEFORE_WE
        elif word.endswith("ed"):
            is_verb = not {"get", "be", "want"}.isdisjoint(padded[:n])
        else:
            is_listed = before == "commit"  # "commit & push" has lost its sign
            is_verb = before in BEFORE_AN_ORDER or is_listed or padded[n + 1] in OPENING_AN_OBJECT
        if is_verb and padded[n - 2] != "how":
            yield padded[n + 1 :]


def phrase_in(words: list[str]) -> list[str]:
    """The noun phrase that they begin with."""
    ends = AFTER_AN_OBJECT | DESTINATIONS
    return list(takewhile(lambda word: word not in ends, words))


def _is_gits(rest: list[str], verb: str) -> bool:
    thing = phrase_in(rest)
    after = rest[len(thing) :]
    place = phrase_in(after[1:]) if after[:1] and after[0] in DESTINATIONS else []
    if _names_one_of(place, GIT_PLACES) or BRANCH_PREFIXES.intersection(place[:1]):
        return True
    is_elsewhere = bool(place) and place[0] not in PURPOSES
    thing = [word for word in thing if word != "up"]
    is_gits = not thing or _names_one_of(thing, GIT_THINGS) or thing[-1].lstrip("v").isdigit()
    if verb != "commit":
        return is_gits and not is_elsewhere
    # Any file may be committed. But "commit the row when" says what a program is to do.
    is_a_programs = "transaction" in thing or not TRIGGERS.isdisjoint(after[:1])
    return (is_gits or not is_a_programs) and not (is_elsewhere and place[0] in DETERMINERS)


def _names_one_of(phrase: list[str], nouns: frozenset[str]) -> bool:
    """By its last word, or by its first, as in "origin my-fix"."""
    return bool(phrase) and (phrase[-1] in nouns or phrase[0] in GIT_PLACES)
