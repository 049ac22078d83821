"""A first, quick pass over a transcript, to learn the one window that the whole session had."""

import re
from pathlib import Path

from selfsense.base import files
from selfsense.base.fields import mapping, string
from selfsense.hosts.claude_code import records
from selfsense.ledger.events import USUAL_WINDOWS

# Later models have a window of a million tokens, or may be given one.
SMALL_WINDOW_MODELS = re.compile(r"claude-3|haiku-4|-4-[015]\b|-4-20\d{6}")
LARGE_WINDOW = 1_000_000
BLOCK = 128 * 1024  # and on to the end of its last line
LONGEST_LINE = 1024 * 1024  # a longer one is a tool's output
BOUNDARY = b'"compact_boundary"'
USAGE = b'"usage"'


def whole_window(path: Path) -> int:
    """Where it compacted by itself; or else the smallest usual window that it never outgrew."""
    peak = 0
    compacted_at = 0
    model = latest = compacted_model = ""
    for record in _records_with_sizes(path):
        message = mapping(record.get("message"))
        latest = string(message.get("model")) or latest
        if (size := records.auto_compacted_at(record)) > compacted_at:
            compacted_at, compacted_model = size, latest
        if (tokens := records.tokens_in_context(message)) > peak:
            peak, model = tokens, string(message.get("model"))
    if compacted_at and latest != compacted_model and not SMALL_WINDOW_MODELS.search(latest):
        return max(LARGE_WINDOW, peak)  # it has gone on with a model that may have more room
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
        while block := file.read(BLOCK) + file.readline(LONGEST_LINE):
            start = 0
            while (found := block.find(BOUNDARY, start)) >= 0:
                opening, end = _line_round(found, block)
                latest = _last_reply(block, start, opening) or latest
                lines += [latest, block[opening:end]]
                start = end
            latest = _last_reply(block, start, len(block)) or latest
    return list(map(files.object_in, [*lines, latest]))


def _last_reply(block: bytes, start: int, end: int) -> bytes:
    while (found := block.rfind(USAGE, start, end)) >= 0:
        end, closing = _line_round(found, block)
        if _is_a_reply(line := block[end:closing]):
            return line
    return b""


def _line_round(position: int, block: bytes) -> tuple[int, int]:
    """Where it begins and ends."""
    end = block.find(b"\n", position)
    return block.rfind(b"\n", 0, position) + 1, len(block) if end < 0 else end


def _is_a_reply(line: bytes) -> bool:
    is_echo = b'"agent_progress"' in line or b'"<synthetic>"' in line
    return b'"assistant"' in line and b'"toolUseResult"' not in line and not is_echo
