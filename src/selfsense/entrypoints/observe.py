"""Claude Code's working hooks: the tool counter, the prompt, the guard, the turn scan, and the session's end."""

from __future__ import annotations

from selfsense.entrypoints import live
from selfsense.hosts.claude_code import payloads

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(payload: dict[str, Any], data: bytes) -> dict[str, Any]:
    outcome, _ = live.observe(payloads.hook(payload), data, payload.get("hook_event_name") != "SessionEnd")
    return payloads.reply(payload, outcome)
