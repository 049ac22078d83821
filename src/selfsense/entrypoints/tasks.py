"""The other end of `libraries.ask`: runs with the libraries, and prints one JSON value."""

from __future__ import annotations

import json
import sys
from typing import Any

from selfsense.base import libraries
from selfsense.base.system import use_platformdirs
from selfsense.config.trust import COMMANDS

MOST_PROBLEMS = 50  # every hook reads them back from the cache


def settings(user: str, project: str) -> dict[str, Any]:
    from selfsense.config.compile import from_files

    compiled, problems = from_files(user or None, project or None)
    own, _ = from_files(user or None, None)
    return {
        "changed": _changed(compiled),
        "own": _changed(own),
        "problems": problems[:MOST_PROBLEMS],
    }


def _changed(compiled: Any) -> Any:
    # The answer is cached on disk, and a command may hold a secret that no hook needs.
    return compiled.model_dump(
        exclude_defaults=True, exclude={block: set(COMMANDS) for block in ("states", "review")}
    )


def interpreter() -> str:
    if not libraries.here():
        sys.exit(1)
    return sys.executable


def main(task: str, *arguments: str) -> None:
    use_platformdirs()
    tasks: dict[str, Any] = {"settings": settings, "interpreter": interpreter}
    print(json.dumps(tasks[task](*arguments)))
