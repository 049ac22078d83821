"""The window that Claude Code really works in, which is often smaller than the one it reports."""

from __future__ import annotations

import os

from selfsense.base.fields import mapping, number, string
from selfsense.hosts.claude_code import environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

LARGEST_WORKING = 400_000  # by default, models with a larger window compact near here
OVERSHOOT = 1.05  # the host compacts a little after its limit
SMALLEST = 200_000  # no model has less
UNLIMITED = 10**9
FLAG = "--autocompact"
SCALES = {"k": 1000, "m": 1_000_000}


def working(payload: dict[str, Any], tokens: int, cursor: dict[str, Any]) -> int:
    """0 if the host does not say. Its settings are read once, and kept in the cursor."""
    if "limit" not in cursor:
        cursor["limit"] = _chosen_limit(environment.project(payload))
    reported = number(mapping(payload.get("context_window")).get("context_window_size"))
    if cursor["limit"]:
        limit: int = cursor["limit"]
        cursor["reported"] = reported = reported or cursor.get("reported", 0)
        if reported:
            return min(reported, limit)
        return limit if limit <= SMALLEST else 0
    if tokens > LARGEST_WORKING * OVERSHOOT or "[1m]" in str(payload.get("model")):
        cursor["uncapped"] = True
    return reported if cursor.get("uncapped") else min(reported, LARGEST_WORKING)


def _chosen_limit(project: str) -> int:
    if environment.is_on("DISABLE_COMPACT"):
        return UNLIMITED
    if size := _tokens(os.environ.get("CLAUDE_CODE_AUTO_COMPACT_WINDOW")) or _from_flag():
        return size
    if environment.is_on("DISABLE_AUTO_COMPACT"):
        return UNLIMITED
    for settings in environment.by_scope(project).values():
        if settings.get("autoCompactEnabled") is False:
            return UNLIMITED
        if size := _tokens(settings.get("autoCompactWindow")):
            return size
    return 0


def _from_flag() -> int:
    """No payload or variable shows it, only the host's own command line."""
    from selfsense.base.processes import parent_and_command_line

    words = parent_and_command_line(os.environ.get("CLAUDE_PID", ""))[1].replace("=", " ").split()
    return _tokens(words[words.index(FLAG) + 1]) if FLAG in words[:-1] else 0


def _tokens(value: object) -> int:
    text = string(value).lower()
    digits = text.rstrip("km")
    if digits.isdecimal():
        return number(int(digits[:10]) * SCALES.get(text[-1], 1))
    return number(value)
