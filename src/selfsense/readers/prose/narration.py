"""What the agent says between its calls."""

from __future__ import annotations

from selfsense.readers.languages import english
from selfsense.readers.prose.words import has, phrases, spaced

RETRYING = phrases(english.RETRYING)
DECIDING = phrases(english.DECIDING)
GUESSING = phrases(english.GUESSING)
EXCUSING = phrases(english.EXCUSING)
LONGEST = 2000


class NarrationReading:
    def __init__(self, text: str) -> None:
        words = spaced(text[:LONGEST])
        self.retries = has(words, RETRYING)
        self.decides = has(words, DECIDING)
        self.excuses = has(words, EXCUSING)
        self.guesses = has(words, GUESSING)
