"""Claude Code, as a `protocol.Host`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.hosts.protocol import Doctor, Installer, Payloads, Tools, Transcripts

NAME = "claude-code"
TITLE = "Claude Code"
INSTRUCTION_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")
HOOK_NAMES = (
    "start",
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


def instruction_files(project: str) -> list[str]:
    from selfsense.hosts.claude_code.environment import config_folder
    from selfsense.house_rules import sources

    return [
        *sources.upwards(project, INSTRUCTION_FILES),
        *sources.markdown_under(os.path.join(project, ".claude", "rules")),
        os.path.join(config_folder(), "CLAUDE.md"),
        *sources.markdown_under(os.path.join(config_folder(), "rules")),
    ]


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
