"""Work that needs the libraries, done for a hook in a second interpreter that has them."""

from __future__ import annotations

import os
import sys

from selfsense.base import files
from selfsense.base.fields import string
from selfsense.base.system import folder, plugin_data, venv_python

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

RUN = os.path.join(os.path.dirname(os.path.dirname(os.path.abspath(__file__))), "run.py")
TIMEOUT = 8  # seconds; well within the time that a host gives a hook
OLDEST_PYTHON = (3, 10)  # for the libraries, as in pyproject.toml. A session needs only 3.9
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
    """Those that may have the libraries, in the order in which to try them."""
    candidates = [os.environ.get("SELFSENSE_PYTHON")]
    if data := plugin_data():
        candidates.append(venv_python(os.path.join(data, "venv")))
    candidates += [_recorded_interpreter(), sys.executable]
    return [path for path in dict.fromkeys(candidates) if path]


def record(python: str) -> None:
    """Remember an interpreter that has the libraries."""
    files.replace(_record_path(), files.to_json({"version": 1, "python": python}))
    # Settings that could not be compiled without them get another try.
    for path in files.listing(os.path.join(folder("cache"), "settings")):
        files.remove(path)


def ask(task: str, *arguments: str) -> Any:
    """The answer of `entrypoints.tasks` from the first interpreter that can give one, or None."""
    import subprocess

    for python in interpreters():
        # -I would hide a `pip install --user`. -E is enough, because a script that is
        # started by its path does not import from the working folder.
        command = [python, "-E", RUN, "task", task, *arguments]
        try:
            done = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT, check=True
            )
            return files.from_json(done.stdout)
        except (OSError, ValueError, subprocess.CalledProcessError):
            continue
        except subprocess.TimeoutExpired:
            break
    return None


def here() -> bool:
    """Whether this interpreter has the libraries."""
    from importlib.util import find_spec

    return sys.version_info >= OLDEST_PYTHON and all(map(find_spec, REQUIRED))


def _recorded_interpreter() -> str:
    try:
        return string(files.read_json(_record_path())["python"])
    except (OSError, ValueError, LookupError, TypeError):
        return ""


def _record_path() -> str:
    return os.path.join(folder("state"), "interpreter.json")
