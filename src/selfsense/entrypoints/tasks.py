"""The other end of `libraries.ask`: runs with the libraries, and prints one JSON value."""

from __future__ import annotations

import json
import os
import sys
from typing import Any


def settings(user: str, project: str) -> dict[str, Any]:
    from selfsense.config.compile import from_files

    compiled, problems = from_files(user or None, project or None)
    return {
        "changed": compiled.model_dump(exclude_defaults=True, exclude={"states": {"notify_command"}}),
        "problems": problems[:50],
    }


def advisory(root: str, limits: str) -> dict[str, str]:
    from types import SimpleNamespace

    from selfsense.reservoir import reading, wording

    block: Any = SimpleNamespace(**json.loads(limits))
    return {"line": wording.advisory(reading.take(root, block))}


def interpreter() -> str:
    from selfsense import libraries

    return sys.executable if libraries.here() else sys.exit(1)


def chat() -> None:
    """A slash command from OpenClaw. Its answer is the command's own output."""
    from selfsense.cli.app import run
    from selfsense.hosts.openclaw import chat

    request = json.loads(sys.stdin.buffer.read())
    if isinstance(words := chat.command_line(request), str):
        return print(words)
    os.chdir(chat.workspace(request))
    sys.argv[1:] = words
    return run()


def main(task: str, *arguments: str) -> None:
    if task == "chat":
        return chat()
    tasks: dict[str, Any] = {"settings": settings, "advisory": advisory, "interpreter": interpreter}
    return print(json.dumps(tasks[task](*arguments)))
