"""A slash command typed in an OpenClaw chat, as a selfsense command line."""

import os
from typing import Any

from selfsense.hosts.fields import string
from selfsense.install.openclaw import state_folder
from selfsense.store.sessions import Snapshot

ABOUT_THE_SESSION = ("dashboard", "check", "claims", "explain", "goal", "pins", "snooze", "annotate")
OTHERS = ("doctor", "skills", "init", "forget")
NOTHING_YET = "selfsense has seen nothing in this session yet."
USAGE = f"Usage: /selfsense [{'|'.join(ABOUT_THE_SESSION + OTHERS)}]"


def command_line(request: dict[str, Any]) -> list[str] | str:
    """The words to run, or an answer if there is nothing to run."""
    name, words = string(request.get("name")), string(request.get("args")).split()
    if name == "reservoir":
        tuning = words[:1] == ["tune"]
        return ["reservoir", *words, *["--dry-run"] * ("--yes" not in words)] if tuning else ["reservoir"]
    if name == "wip":
        return ["wip"]
    command, *rest = words or ["dashboard"]
    if command in ABOUT_THE_SESSION:
        session = string(request.get("session"))
        return [command, "--session", session, *rest] if os.path.exists(Snapshot(session).path) else NOTHING_YET
    return [command, *rest] if command in OTHERS else USAGE


def workspace(request: dict[str, Any]) -> str:
    places = (os.path.expanduser(string(request.get("workspace"))), str(state_folder() / "workspace"), ".")
    return next(filter(os.path.isdir, places))
