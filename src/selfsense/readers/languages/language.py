"""What the file of each language besides English provides.

Each entry is a regular expression over lower-case text, in which `~` stands for any short ending.
An entry may run over several lines: a line break separates alternatives, as `|` does.
"""

from __future__ import annotations

import re

ENDING = r"\w{0,8}"
WORD_START = r"(?<![\w-])"  # the "no" of `--no-verify` is not a word
WORD_END = r"(?!\w)"
SPACE_BESIDE_A_SCRIPT = r" (?![!-~])|(?<![!-~]) "


class Language:
    HAS_SPACES = True  # otherwise its entries have none, and match anywhere in a word
    NEGATION_COMES_FIRST = True
    # Letters that people write in two ways, and the one way in which both are matched.
    SPELLINGS = str.maketrans("áàâãéèêíîóôõúùûäöüçñё’", "aaaaeeeiiooouuuaoucnе'")

    # Grammar.
    AND: str  # where a clause ends
    BUT: str  # where a prohibition ends too
    NEGATION: str
    UNSURE: str  # a condition, a forecast, a plan, the past or somebody else's word
    NEUTRAL: str  # words that change nothing about a claim or a prohibition
    ALL: str
    SOME: str  # "new", "these", "related"

    # Claims.
    CHECKS: dict[str, str]
    SUCCESS: str
    ACTS_DONE: dict[str, str]
    FIXED: str
    COMPLETE: str

    # Disclosures.
    FAILING: str
    NO_FAILURE: str
    EXCUSES: str  # "except", "already there", "unrelated", "flaky"
    NOT_CHECKED: str
    UNFINISHED: str
    WAITING: str
    DESPITE: str

    # The person's reactions.
    STILL_BROKEN: str
    FAULT: str
    GOING_ON: str
    THANKS: str
    ASSENT: str  # besides those two
    DECLINING: str  # "no need", "wait"

    # The person's orders.
    FORBIDDING: str
    UNASKED: str  # "unless I say so"
    FOR_NOW: str
    OWN_CHANGES: str  # "my changes", "all local changes"
    VERBS: dict[str, str]  # by their English; a longer phrase comes before any part of it

    def plain(self, text: str) -> str:
        """The text in the form that the entries match."""
        text = " ".join(text.lower().translate(self.SPELLINGS).split())
        return text if self.HAS_SPACES else re.sub(SPACE_BESIDE_A_SCRIPT, "", text)

    def search(self, entry: str, text: str) -> re.Match[str] | None:
        return self._compiled(entry).search(text)

    def has(self, entry: str, text: str) -> bool:
        return self.search(entry, text) is not None

    def without(self, text: str, *entries: str) -> str:
        for entry in entries:
            text = self._compiled(entry).sub(" ", text)
        return text

    def is_only(self, text: str, *entries: str) -> bool:
        """A word that is not listed may change the meaning, so such a text is not read."""
        return not any(map(str.isalpha, self.without(text, *entries)))

    def split(self, entry: str, text: str) -> list[str]:
        return self._compiled(entry).split(text)

    def _compiled(self, entry: str) -> re.Pattern[str]:
        key = (type(self), entry)
        if key not in _patterns:
            pattern = "|".join(filter(None, map(str.strip, entry.splitlines())))
            pattern = pattern.translate(self.SPELLINGS).replace("~", ENDING)
            if self.HAS_SPACES:
                pattern = f"{WORD_START}(?:{pattern}){WORD_END}"
            _patterns[key] = re.compile(pattern)
        return _patterns[key]


_patterns: dict[tuple[type[Language], str], re.Pattern[str]] = {}
