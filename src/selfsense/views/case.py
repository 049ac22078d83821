"""A small piece of a transcript, in stand-in words, in which `replay` raises one finding again."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from selfsense.base.fields import both_ends
from selfsense.hosts.moments import NotATranscript
from selfsense.hosts.transcripts import Transcript
from selfsense.ledger.finding import Finding
from selfsense.views.replay import Replay
from selfsense.views.stand_ins import StandIns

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
