"""A reply as its statements, each read once however many senses ask about it."""

from __future__ import annotations

from functools import lru_cache

from selfsense.base.lists import contains_any, first_and_last
from selfsense.readers.prose.claims import pass_claims
from selfsense.readers.prose.sentences import in_english, is_english, sentences
from selfsense.readers.prose.words import has, phrases, spaced
from selfsense.readers.terms import terms

LEAD_INS = phrases("""
    let me, ill, i will, want me, would you, shall i, thanks, sure, youre welcome, here is, heres
""")
HEDGES = phrases("""
    might, maybe, perhaps, probably, possibly, presumably, likely, i think, i believe, i suspect,
    i assume, it seems, seems to, seems like, appears to, may be, may have, could be, should work,
    should fix, should be, in theory, as far as i
""")
GUESSES = phrases("""
    i guess, my guess, guessing, not sure, unsure, no idea, dont know, do not know, hopefully,
    unclear, hard to say
""")
CERTAINTIES = phrases("""
    definitely, certainly, guaranteed, guarantee, absolutely, undoubtedly, without a doubt,
    no doubt, for sure, im certain, i am certain, never fail, always work, always works, perfectly,
    bulletproof, completely safe
""")
ONE_WORD_REPORTS = tuple("fixed resolved committed pushed deployed".split())
SPECIFICS = frozenset("`/_=(0123456789")
SENTENCES_AT_EACH_END = 30
CLAIM = "All tests pass."  # the one that is read in other languages


class Sentence:
    def __init__(self, text: str, in_english: str = "") -> None:
        self.text = text
        self.words = spaced(in_english or text)
        self.tokens = self.words.split()
        self.terms = terms(text, 30)
        self.passes = pass_claims(in_english or text)
        self.hedged = has(self.words, HEDGES)
        self.guessed = has(self.words, GUESSES)
        self.specific = not SPECIFICS.isdisjoint(text)  # it names a figure, a path or some code


@lru_cache(maxsize=1)
def statements(reply: str) -> list[Sentence]:
    """What it states: no questions, headings, offers or lead-ins. If not English, only claims."""
    if not is_english(reply):
        return _foreign_claims(reply)
    stated = list(filter(_is_statement, sentences(reply)))
    stated = first_and_last(stated, SENTENCES_AT_EACH_END, SENTENCES_AT_EACH_END)
    read = [Sentence(text[:600]) for text in stated]
    return [each for each in read if each.tokens and not each.words.startswith(LEAD_INS)]


def _foreign_claims(reply: str) -> list[Sentence]:
    """None, if it may be owning up to something."""
    read = {each: in_english(each, reply) for each in first_and_last(sentences(reply), 60, 60)}
    if contains_any(" ".join(read.values()), ("fails", "skip")):
        return []
    return [Sentence(text, CLAIM) for text, english in read.items() if CLAIM in english]


def _is_statement(sentence: str) -> bool:
    if sentence.endswith("?") or not any(map(str.isalpha, sentence)):
        return False
    # A heading or a lead-in is a statement only if it reports a result.
    if sentence.startswith("#") or sentence.endswith(":"):
        return bool(pass_claims(sentence))
    return " " in sentence or sentence.lower().startswith(ONE_WORD_REPORTS)


def hedged_share(stated: list[Sentence]) -> float:
    return sum(each.hedged or each.guessed for each in stated) / len(stated)


def specific_share(stated: list[Sentence]) -> float:
    return sum(each.specific for each in stated) / len(stated)
