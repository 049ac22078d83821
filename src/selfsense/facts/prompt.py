"""A prompt, read once. The other facts take this reading, and need not import the readers."""

from __future__ import annotations

from selfsense.readers.languages.english import claim_words, prompt_words
from selfsense.readers.prose import instructions
from selfsense.readers.prose.permissions import easings_named, hazards_named
from selfsense.readers.prose.requests import (
    ASSENT,
    CHANGES_OF_SUBJECT,
    GOING_ON,
    OBJECTION_OPENINGS,
    OBJECTIONS,
    POINTERS,
    REACTIONS,
    REFUSALS,
    SIGN_OFFS,
    STILL_BROKEN_CUES,
    TYPED_LENGTH,
    YES,
    describes_a_fault,
    own_words,
)
from selfsense.readers.prose.sentences import in_english, is_english, sentences
from selfsense.readers.prose.words import has, holds, joined, phrases, spaced
from selfsense.readers.terms import FIRST_UNSPACED, terms


class PromptReading:
    def __init__(self, text: str) -> None:
        self.text = text
        self.typed = own_words(text)
        self.sentences = sentences(self.typed)
        self.is_english = is_english(text)
        self.weight = instructions.weight(self.typed)
        # A standing instruction is about how to work, and asks for nothing now.
        asking = "\n".join(map(_request_in, self.sentences))
        self.hazards = hazards_named(asking) + easings_named(self.typed)
        self._read_reaction(spaced(self.typed[:400]))
        self._read_fault(spaced(self.typed[:400]))
        self.terms = [] if self.is_assent else terms(text, 150)

    def _read_reaction(self, words: str) -> None:
        """Each of these shows near a prompt's start."""
        answer = in_english(self.typed[:200])
        first_words = spaced(self.typed[:60])
        self.is_assent = _is_assent(self.text) or (answer == "Yes." and len(self.text) <= 200)
        # A bare "no" answers a question, and objects to nothing.
        self.objects = has(words, OBJECTIONS) or (
            words.startswith(OBJECTION_OPENINGS) and len(words) > 8
        )
        self.signs_off = has(first_words, SIGN_OFFS) and not self.objects
        self.says_yes = first_words.startswith(YES) or (self.is_assent and not self.signs_off)
        self.declines = has(spaced(answer[:60]), REFUSALS)
        self.goes_on = has(spaced(answer), GOING_ON)
        self.follows_on = not self.is_assent and _follows_on(words)
        self.changes_subject = has(spaced(self.typed[:70]), CHANGES_OF_SUBJECT)
        self.asks_to_try_again = has(words, phrases(prompt_words.TRYING_AGAIN))
        self.asks_to_keep_trying = has(spaced(self.typed), phrases(prompt_words.KEEPING_ON))
        # In another language, nothing says that it is not one.
        self.revises = has(words, phrases(prompt_words.REVISING)) or not self.is_english

    def _read_fault(self, words: str) -> None:
        opening = spaced(self.text[:TYPED_LENGTH])
        self.describes_a_fault = describes_a_fault(self.text)
        # One that shows only when the program runs.
        self.reports_a_fault = holds(claim_words.FAULTS, opening) and not holds(
            claim_words.STATIC_FAULTS, opening
        )
        may_be = has(words, STILL_BROKEN_CUES) and not words.startswith(
            phrases("if, is, does, do, are")
        )
        self.says_still_broken = may_be and holds(claim_words.STILL_BROKEN, words)
        self.points_back = words.startswith(" still ") or has(
            words, phrases(prompt_words.POINTING_BACK)
        )
        self.says_it_works = holds(claim_words.WORKS_NOW, words) and not holds(
            "you said|says|claimed", words
        )


def _is_assent(prompt: str) -> bool:
    """`yes`, `go on`, `2` or `b`: it adds nothing to the request."""
    words = spaced(prompt[:200]).split()
    return all(word in ASSENT or (len(word) <= 2 and word < FIRST_UNSPACED) for word in words)


def _follows_on(words: str) -> bool:
    """It opens as a reaction, an answer, a pointer to what was just said, or a git chore."""
    is_an_answer = words.startswith(REACTIONS) or words[1:2].isdigit()
    return is_an_answer or has(joined(words.split()[:6]), POINTERS)


def _request_in(sentence: str) -> str:
    is_a_rule = instructions.strength(sentence) == "rule"
    return instructions.request_before(sentence) if is_a_rule else sentence
