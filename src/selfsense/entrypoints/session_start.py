"""Session start: the restoration after a compaction, and at start-up the housekeeping and the WIP warden."""

from __future__ import annotations

import os

from selfsense import files, libraries
from selfsense.entrypoints import live
from selfsense.hosts.claude_code import environment, payloads
from selfsense.store import catalog
from selfsense.system import folder
from selfsense.wip import warden

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SETUP_HINT = (
    "selfsense is watching, on its default settings. /selfsense setup installs the libraries "
    "that HARNESS.md, the reservoir and the commands need."
)


def run(payload: dict[str, Any], data: bytes) -> dict[str, Any]:
    outcome, settings = live.observe(payloads.hook(payload), data)
    notes = [outcome.to_person]
    if payload.get("source") == "startup" and settings and not outcome.is_echo:
        catalog.expire(settings.states.keep_days)
        notes += [warden.notice(settings.wip), _setup_hint()]
    outcome.to_person = "\n".join(filter(None, notes))
    return payloads.reply(payload, outcome)


def _setup_hint() -> str:
    """Once for headless runs and once at a terminal, so that a script does not use up the person's one telling."""
    marker = os.path.join(folder("state"), "told", f"setup-{environment.attended() is not False}")
    return SETUP_HINT if environment.is_plugin() and files.claim(marker) and not libraries.ask("interpreter") else ""
