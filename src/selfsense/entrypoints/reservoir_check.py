"""The reservoir's Stop hook. It speaks to the person, never to the model, and never blocks."""

from __future__ import annotations

from selfsense.config.load import load
from selfsense.hosts.claude_code import environment

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def run(payload: dict[str, Any], data: bytes) -> dict[str, Any]:
    if environment.attended() is False or payload.get("agent_id"):
        return {}
    line = advisory(str(payload.get("session_id")), environment.project(payload))
    return {"systemMessage": line} if line else {}


def advisory(session: str, project: str) -> str:
    settings, _ = load(project)
    if not settings or not settings.reservoir.enabled:
        return ""
    from selfsense.reservoir import once

    return once.advisory(session, project, settings.reservoir)
