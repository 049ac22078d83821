"""Codex CLI, as a `protocol.Host`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.hosts.protocol import Doctor, Installer, Payloads, Tools, Transcripts

NAME = "codex"
TITLE = "Codex"
HOOK_NAMES = ("codex", "codex-reservoir")


def current_session() -> str:
    return os.environ.get("CODEX_SESSION_ID", "")


def instruction_files(project: str) -> list[str]:
    from selfsense.hosts.codex import places

    return places.instruction_files(project)


def payloads() -> Payloads:
    from selfsense.hosts.codex import payloads

    return payloads


def tools() -> Tools:
    from selfsense.hosts.codex import tools

    return tools


def transcripts() -> Transcripts:
    from selfsense.hosts.codex import transcript

    return transcript


def installer() -> Installer:
    from selfsense.hosts.codex import installer

    return installer


def doctor() -> Doctor:
    from selfsense.hosts.codex import doctor

    return doctor
