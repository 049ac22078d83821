"""Other hosts load Claude Code's hooks too, but never fire the one that reports tool calls."""

from __future__ import annotations

import os

OPENING = 16 * 1024  # bytes
SIGNS = (b'"sessionId"', b'"type":"user"', b'"type":"assistant"')


def is_claude_codes(path: str) -> bool:
    """Claude Code always names a transcript, though it may not have written it yet."""
    if not os.path.isfile(path):
        return bool(path)
    try:
        with open(path, "rb") as file:
            opening = file.read(OPENING).replace(b" ", b"")
    except OSError:
        return True
    return not opening or any(map(opening.__contains__, SIGNS))
