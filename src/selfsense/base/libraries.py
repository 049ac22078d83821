"""Work that needs the libraries, done for a hook in a second interpreter that has them."""

from __future__ import annotations

import os
import sys

from selfsense.base import files
from selfsense.base.system import folder, plugin_data, venv_python

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RUN = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "run.py")
PATIENCE = 8  # seconds
REQUIRED = (
    "git",
    "jinja2",
    "json5",
    "markdown_it",
    "platformdirs",
    "pydantic",
    "rich",
    "typer",
    "yaml",
)


def interpreters() -> list[str]:
    data = plugin_data()
    try:
        recorded = files.read_json(_record())["python"]
    except (OSError, ValueError, LookupError, TypeError):
        recorded = None
    candidates = (
        os.environ.get("SELFSENSE_PYTHON"),
        data and venv_python(os.path.join(data, "venv")),
        recorded,
        sys.executable,
    )
    return [path for path in dict.fromkeys(candidates) if isinstance(path, str) and path]


def record(python: str) -> None:
    """Remember an interpreter that has the libraries, and let settings that wanted them be compiled afresh."""
    files.replace(_record(), files.to_json({"version": 1, "python": python}))
    for path in files.listing(os.path.join(folder("cache"), "settings")):
        files.remove(path)


def ask(task: str, *arguments: str) -> Any:
    """The answer of `entrypoints.tasks` from the first interpreter that can give one, or None."""
    import subprocess

    for python in interpreters():
        try:
            # -E, not -I, which would hide a `pip install --user`. A script's path never holds the working folder.
            command = [python, "-E", RUN, "task", task, *arguments]
            done = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE, check=True
            )
            return files.from_json(done.stdout)
        except (OSError, ValueError, subprocess.CalledProcessError):
            continue
        except subprocess.TimeoutExpired:
            break
    return None


def here() -> bool:
    from importlib.util import find_spec

    return all(map(find_spec, REQUIRED))


def _record() -> str:
    return os.path.join(folder("state"), "interpreter.json")
