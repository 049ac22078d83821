"""A small piece of a transcript, in stand-in words, in which `replay` raises a finding again."""

from __future__ import annotations

import json
import re
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from selfsense.base import files
from selfsense.base.masking import mask
from selfsense.base.record import both_ends
from selfsense.base.secret_values import MASK, secrets_in, without_secrets
from selfsense.hosts.moments import NotATranscript
from selfsense.hosts.transcripts import Transcript
from selfsense.ledger.finding import Finding
from selfsense.parse.terms import FIRST_UNSPACED
from selfsense.report.replay import Replay

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings

# Texts are cut to the first of these lengths at which the finding survives.
TEXT_LENGTHS = (300, 2000, 30_000)
MOST_TRIALS = 150
# Bulky or personal, and read by no host's adapter.
LEFT_OUT = (
    *("toolUseResult", "thinking", "signature", "encrypted_content", "base_instructions"),
    *("sessionId", "parentUuid", "requestId", "slug", "source"),
)

Records = list[dict[str, Any]]


def smallest(transcript: Path, finding: Finding, settings: Settings) -> Records:
    """Nothing if `replay` does not raise it, as when it came from git or from CLAUDE.md."""
    line = _line_of(finding, transcript, settings)
    if not line:
        return []
    records = [record for number, record in Transcript(transcript).records() if number <= line]
    records = StandIns(records).replaced(_cut(records, TEXT_LENGTHS[-1]))
    with tempfile.TemporaryDirectory() as folder:
        trial = Path(folder, "case.jsonl")

        def raises_it(candidate: Records) -> bool:
            trial.write_text(as_text(candidate), encoding="utf-8")
            return _line_of(finding, trial, settings) > 0

        for length in TEXT_LENGTHS:
            cleaned = _cut(records, length)
            if raises_it(cleaned):
                return _shrunk(cleaned, raises_it)
    return []


def as_text(records: Records) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


def _line_of(finding: Finding, path: Path, settings: Settings) -> int:
    """Where the same thing is said; or else where that check last speaks."""
    found = {}
    try:
        for moment, outcome in Replay(path, settings).steps():
            for each in outcome.findings:
                if each.check == finding.check and (each.spoken or each.shown):
                    found[each.signal] = moment.line
    except NotATranscript:
        return 0
    return found.get(finding.signal) or max(found.values(), default=0)


def _cut(value: Any, length: int) -> Any:
    if isinstance(value, dict):
        return {key: _cut(each, length) for key, each in value.items() if key not in LEFT_OUT}
    if isinstance(value, list):
        return [_cut(each, length) for each in value]
    return both_ends(value, length) if isinstance(value, str) else value


def _shrunk(records: Records, raises_it: Callable[[Records], bool]) -> Records:
    """Leave out ever smaller stretches, the earliest first, for as long as the finding stays."""
    trials = 0
    size = len(records) // 2
    while size and trials < MOST_TRIALS:
        start = 0
        while start < len(records) and trials < MOST_TRIALS:
            trials += 1
            shorter = records[:start] + records[start + size :]
            if raises_it(shorter):
                records = shorter
            else:
                start += size
        size //= 2
    return records


# A transcript's records with a stand-in for every word that selfsense does not know.
# A check can react only to a word that occurs in its readers. Any other word matters only by being
# the same as another, or different, and its stand-in keeps that. So a finding survives, and a name,
# a password or a line of somebody's code does not, however it was written.

KNOWN_WORDS = Path(__file__).with_name("known_words.txt")
# An escape; a letter of a script that has no spaces; or a run of other letters and digits.
WORD = re.compile(rf"\\[nrt]|(?=\w)[{FIRST_UNSPACED}-\uffff]|[^\W_{FIRST_UNSPACED}-\uffff]+")
ENDINGS = ("", "s", "es", "d", "ed", "ing", "ly")  # the readers' patterns add these to a stem
QUANTITY = re.compile(r"\d{1,3}(?:m?s)?")
TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.+Z-]{8,21}")
ARGUMENT_KEYS = ("input", "arguments", "args", "params")
SMALLEST_SECRET_NUMBER = 1000


@cache
def _known_words() -> frozenset[str]:
    words = KNOWN_WORDS.read_text(encoding="utf-8").split() + WORD.findall(MASK)
    return frozenset(word + ending for word in words for ending in ENDINGS)


class StandIns:
    def __init__(self, records: list[dict[str, Any]]) -> None:
        self.given: dict[str, int] = {}
        found = [secret for each in records for secret in _secret_arguments(each)]
        self.secrets = sorted(set(found), key=len, reverse=True)

    def replaced(self, value: Any, in_arguments: bool = False) -> Any:
        if isinstance(value, dict):
            return {
                self._words(key): self.replaced(each, in_arguments or key in ARGUMENT_KEYS)
                for key, each in value.items()
            }
        if isinstance(value, list):
            return [self.replaced(each, in_arguments) for each in value]
        if isinstance(value, str):
            return self._text(value, in_arguments)
        is_a_long_number = isinstance(value, (int, float)) and abs(value) >= SMALLEST_SECRET_NUMBER
        return SMALLEST_SECRET_NUMBER if in_arguments and is_a_long_number else value

    def _text(self, text: str, in_arguments: bool) -> str:
        if TIME.fullmatch(text):
            return text
        if text.startswith("{") and (inner := files.object_in(text.encode("utf-8", "replace"))):
            return json.dumps(self.replaced(inner, in_arguments), separators=(",", ":"))
        # A password may be a word that we know, so those that show as one go first.
        text = without_secrets(self.secrets, text)
        is_one_word = text.replace("-", "_").isidentifier()  # masked, two ids would be one
        return self._words(text if is_one_word else mask(text))

    def _words(self, text: str) -> str:
        return WORD.sub(lambda match: self._word(match[0]), text)

    def _word(self, word: str) -> str:
        lower = word.lower()
        if lower in _known_words() or word.startswith("\\") or QUANTITY.fullmatch(word):
            return word
        number = self.given.setdefault(lower, len(self.given))
        if word.isdecimal():
            return str(SMALLEST_SECRET_NUMBER + number)
        if not lower.strip("0123456789abcdef") and not word.isalpha():
            return f"a{number:06x}"  # a commit's hash must still look like one
        base = len(ascii_lowercase)
        letters = [ascii_lowercase[number // base**place % base] for place in range(4)]
        return "".join(["Q" if word[0].isupper() else "q", *letters, "q"])


def _secret_arguments(value: Any) -> list[str]:
    if isinstance(value, list):
        return [secret for each in value for secret in _secret_arguments(each)]
    if not isinstance(value, dict):
        return []
    given = {key: value[key] for key in ARGUMENT_KEYS if key in value}
    others = [each for key, each in value.items() if key not in given]
    return secrets_in(given, tool="") + _secret_arguments(others)
