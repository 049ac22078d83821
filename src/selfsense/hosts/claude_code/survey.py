"""A first, quick pass over a transcript, to learn the one window that the whole session had."""

import re
from pathlib import Path

from selfsense.base import files
from selfsense.base.fields import mapping, string
from selfsense.hosts.claude_code import records
from selfsense.model.events import USUAL_WINDOWS

# Later models have a window of a million tokens, or may be given one.
SMALL_WINDOW_MODELS = re.compile(r"claude-3|haiku-4|-4-[015]\b|-4-20\d{6}")
LARGE_WINDOW = 1_000_000
LONGEST_LINE = 1024 * 1024  # a longer one is a tool's output


def window(path: Path) -> int:
    """Where it compacted by itself; or else the smallest usual window that it never outgrew."""
    peak = 0
    compacted_at = 0
    model = ""
    for record in _records_with_sizes(path):
        message = mapping(record.get("message"))
        compacted_at = max(compacted_at, records.auto_compacted_at(record))
        if (tokens := records.tokens_in_context(message)) > peak:
            peak, model = tokens, string(message.get("model"))
    if compacted_at:
        return max(compacted_at, peak)
    if model and not SMALL_WINDOW_MODELS.search(model):
        return max(LARGE_WINDOW, peak)
    return min((size for size in USUAL_WINDOWS if size >= peak), default=peak) if peak else 0


def _records_with_sizes(path: Path) -> list[dict[str, object]]:
    """Use grows until a compaction, so only the last reply before each one is parsed."""
    lines = []
    latest = b""
    with path.open("rb") as file:
        while line := file.readline(LONGEST_LINE):
            if b'"compact_boundary"' in line:
                lines += [latest, line]
            elif b'"usage"' in line and _is_a_reply(line):
                latest = line
    return list(map(files.object_in, [*lines, latest]))


def _is_a_reply(line: bytes) -> bool:
    is_echo = b'"agent_progress"' in line or b'"<synthetic>"' in line
    return b'"assistant"' in line and b'"toolUseResult"' not in line and not is_echo
