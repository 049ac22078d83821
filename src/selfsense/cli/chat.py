"""A slash command that was typed in a chat, and that a host's bridge hands over as JSON."""

import json
import os
import sys
from typing import Any

from selfsense.base.fields import string
from selfsense.cli import app
from selfsense.hosts.table import HOSTS
from selfsense.store.sessions import Snapshot

ABOUT_THE_SESSION = (
    "dashboard",
    "receipt",
    "check",
    "claims",
    "explain",
    "goal",
    "pins",
    "snooze",
    "wrong",
    "annotate",
)
OTHERS = ("rules", "doctor", "skills", "init", "forget")
NOTHING_YET = "selfsense has seen nothing in this session yet."
USAGE = f"Usage: /selfsense [{'|'.join(ABOUT_THE_SESSION + OTHERS)}]"


def main() -> None:
    """The answer is the command's own output."""
    request = json.loads(sys.stdin.buffer.read())
    words = _command_line(request)
    if isinstance(words, str):
        print(words)
        return
    os.chdir(_workspace(request))
    sys.argv[1:] = words
    app.run()


def _command_line(request: dict[str, Any]) -> list[str] | str:
    """The words to run, or an answer if there is nothing to run."""
    words = string(request.get("args")).split()
    if request.get("name") == "reservoir":
        return _reservoir(words)
    if request.get("name") == "wip":
        return ["wip"]
    command, *rest = words or ["dashboard"]
    if command in OTHERS:
        return words
    if command not in ABOUT_THE_SESSION:
        return USAGE
    session = string(request.get("session"))
    if not Snapshot(session).exists():
        return NOTHING_YET
    return [command, "--session", session, *rest]


def _reservoir(words: list[str]) -> list[str]:
    if words[:1] != ["tune"]:
        return ["reservoir"]
    if "--yes" in words:
        return ["reservoir", *words]
    return ["reservoir", *words, "--dry-run"]  # nobody can answer a question here


def _workspace(request: dict[str, Any]) -> str:
    named = os.path.expanduser(string(request.get("workspace")))
    usual = [str(path) for host in HOSTS for path in host.installer().workspaces()]
    return next(filter(os.path.isdir, [named, *usual, "."]))
