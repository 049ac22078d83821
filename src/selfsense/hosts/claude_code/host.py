"""Claude Code, as a `protocol.Host`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.hosts.protocol import Doctor, Installer, Payloads, Tools, Transcripts
    from selfsense.model.route import Route
    from selfsense.review.model import Model
    from selfsense.rules.loading import Loading

NAME = "claude-code"
TITLE = "Claude Code"
SMALL_MODEL = "haiku"
HOOK_NAMES = (
    "start",
    "loaded",
    "prompt",
    "guard",
    "tools",
    "turn",
    "reservoir",
    "end",
    "statusline",
    "command",
)


def current_session() -> str:
    return os.environ.get("CLAUDE_CODE_SESSION_ID", "")


def instructions(project: str) -> Loading:
    from selfsense.hosts.claude_code.instructions import Instructions

    return Instructions(project)


def child(model: str, route: Route) -> Model | None:
    from selfsense.hosts.claude_code.child import find

    return find(model, route)


def payloads() -> Payloads:
    from selfsense.hosts.claude_code import payloads

    return payloads


def tools() -> Tools:
    from selfsense.hosts.claude_code import tools

    return tools


def transcripts() -> Transcripts:
    from selfsense.hosts.claude_code import transcript

    return transcript


def installer() -> Installer:
    from selfsense.hosts.claude_code import installer

    return installer


def doctor() -> Doctor:
    from selfsense.hosts.claude_code import doctor

    return doctor
