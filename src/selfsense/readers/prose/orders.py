"""Telling a sentence that asks for an act from one that only mentions it."""

from __future__ import annotations

from selfsense.readers.languages import english
from selfsense.readers.prose.words import has, phrases

ENQUIRIES = phrases(english.ENQUIRIES)
SUGGESTIONS = phrases(english.SUGGESTIONS)
OWN_PLANS = phrases(english.OWN_PLANS)
FALSE_PROHIBITIONS = phrases(english.FALSE_PROHIBITIONS)
BEFORE_AN_ORDER = frozenset(f"{english.FILLERS} {english.BEFORE_A_VERB}".split())
AFTER_AN_ORDER = frozenset(english.AFTER_A_VERB.split())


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


def orders(forms: list[str], words: str) -> bool:
    """Whether one of these stands as a verb, and not as in "add push notifications"."""
    padded = ["please", *words.split(), "please"]
    return any(
        word in forms and (before in BEFORE_AN_ORDER or after in AFTER_AN_ORDER)
        for before, word, after in zip(padded, padded[1:], padded[2:], strict=False)
    )
