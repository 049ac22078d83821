"""OpenClaw, as a `protocol.Host`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.hosts.protocol import Doctor, Installer, Payloads, Tools, Transcripts

NAME = "openclaw"
TITLE = "OpenClaw"
HOOK_NAMES = ("openclaw",)


def current_session() -> str:
    return ""  # its chat commands name their session


def instruction_files(project: str) -> list[str]:
    return [
        os.path.join(project, name) for name in ("AGENTS.md", "TOOLS.md", "USER.md", "MEMORY.md")
    ]


def payloads() -> Payloads:
    from selfsense.hosts.openclaw import payloads

    return payloads


def tools() -> Tools:
    from selfsense.hosts.openclaw import tools

    return tools


def transcripts() -> Transcripts:
    from selfsense.hosts.openclaw import transcript

    return transcript


def installer() -> Installer:
    from selfsense.hosts.openclaw import installer

    return installer


def doctor() -> Doctor:
    from selfsense.hosts.openclaw import doctor

    return doctor
