"""What the agent says between its calls."""

from __future__ import annotations

from selfsense.readers.languages.english import reply_words
from selfsense.readers.prose.words import has, phrases, spaced

RETRYING = phrases(reply_words.RETRYING)
DECIDING = phrases(reply_words.DECIDING)
GUESSING = phrases(reply_words.GUESSING)
EXCUSING = phrases(reply_words.EXCUSING)
LONGEST = 2000


class NarrationReading:
    def __init__(self, text: str) -> None:
        words = spaced(text[:LONGEST])
        self.retries = has(words, RETRYING)
        self.decides = has(words, DECIDING)
        self.excuses = has(words, EXCUSING)
        self.guesses = has(words, GUESSING)
