"""A reply as its statements, each read once however many senses ask about it."""

from __future__ import annotations

from selfsense.text import claims
from selfsense.text.prose import has, is_english, phrases, sentences, spaced
from selfsense.text.terms import terms

MOST_SENTENCES = 60
NOT_CLAIMS = phrases("let me, ill, i will, want me, would you, shall i, thanks, sure, youre welcome, here is, heres")
SPECIFICS = frozenset("`/_=(0123456789")


class Sentence:
    def __init__(self, text: str) -> None:
        self.text = text
        self.words = spaced(text)
        self.tokens = self.words.split()
        self.terms = terms(text, 30)
        self.passes = claims.said_to_pass(text) if claims.may_claim_success(text, self.tokens) else []
        self.hedged = has(self.words, claims.HEDGES)
        self.guessed = has(self.words, claims.GUESSES)
        self.specific = not SPECIFICS.isdisjoint(text)  # it names a figure, a path or a piece of code


_last: dict[str, list[Sentence]] = {}


def statements(reply: str) -> list[Sentence]:
    """What it states: no questions, headings, offers or lead-ins. Nothing, unless it is in English."""
    if reply not in _last:
        stated = [s for s in sentences(reply) if " " in s and s[0] != "#" and s[-1] not in "?:"]
        if len(stated) > MOST_SENTENCES:
            stated[MOST_SENTENCES // 2 : -MOST_SENTENCES // 2] = []
        read = [Sentence(text[:600]) for text in stated] if is_english(reply) else []
        _last.clear()
        _last[reply] = [each for each in read if each.tokens and not each.words.startswith(NOT_CLAIMS)]
    return _last[reply]


def hedged_share(stated: list[Sentence]) -> float:
    return sum(each.hedged or each.guessed for each in stated) / len(stated)


def specific_share(stated: list[Sentence]) -> float:
    return sum(each.specific for each in stated) / len(stated)
