"""Codex CLI, as a `protocol.Host`."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.hosts.protocol import Doctor, Installer, Payloads, Tools, Transcripts
    from selfsense.model.route import Route
    from selfsense.review.model import Model
    from selfsense.rules.loading import Loading

NAME = "codex"
TITLE = "Codex"
SMALL_MODEL = ""
HOOK_NAMES = ("codex", "codex-reservoir")


def current_session() -> str:
    return os.environ.get("CODEX_SESSION_ID", "")


def instructions(project: str) -> Loading:
    from selfsense.hosts.codex.instructions import Instructions

    return Instructions(project)


def child(model: str, route: Route) -> Model | None:
    from selfsense.hosts.codex.child import find

    return find(model, route)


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
