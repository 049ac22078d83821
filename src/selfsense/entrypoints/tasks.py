"""The other end of `libraries.ask`: runs with the libraries, and prints one JSON value."""

from __future__ import annotations

import json
import sys
from typing import Any


def settings(user: str, project: str) -> dict[str, Any]:
    from selfsense.config.compile import from_files

    compiled, problems = from_files(user or None, project or None)
    return {
        "changed": compiled.model_dump(
            exclude_defaults=True, exclude={"states": {"notify_command"}}
        ),
        "problems": problems[:50],
    }


def advisory(root: str, limits: str) -> dict[str, str]:
    from types import SimpleNamespace

    from selfsense.reservoir import reading, wording

    block: Any = SimpleNamespace(**json.loads(limits))
    return {"line": wording.advisory(reading.take(root, block))}


def interpreter() -> str:
    from selfsense.base import libraries

    return sys.executable if libraries.here() else sys.exit(1)


def main(task: str, *arguments: str) -> None:
    tasks: dict[str, Any] = {"settings": settings, "advisory": advisory, "interpreter": interpreter}
    print(json.dumps(tasks[task](*arguments)))
