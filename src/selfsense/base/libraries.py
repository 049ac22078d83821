"""What this installation has: its bundled files, and an interpreter with the libraries."""

from __future__ import annotations

import os
import sys
from pathlib import Path

from selfsense.base import files
from selfsense.base.lists import distinct
from selfsense.base.record import string
from selfsense.base.system import RUN, folder, plugin_data, venv_python

# Finding an interpreter that has the libraries, for the commands that need them.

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


def record(python: str) -> None:
    """Remember an interpreter that has the libraries."""
    files.replace(_record_path(), files.to_json({"version": 1, "python": python}))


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


def interpreter() -> str:
    """The first that has them, if any does."""
    import subprocess

    data = plugin_data()
    ours = venv_python(os.path.join(data, "venv")) if data else ""
    chosen = os.environ.get("SELFSENSE_PYTHON")
    for python in distinct(filter(None, (chosen, ours, _recorded_interpreter(), sys.executable))):
        # -I would hide a `pip install --user`. -E is enough, because a script that is
        # started by its path does not import from the working folder.
        command = [python, "-E", RUN, "has-libraries"]
        try:
            subprocess.run(command, input=b"", capture_output=True, timeout=TIMEOUT, check=True)
        except (OSError, subprocess.SubprocessError):
            continue
        return python
    return ""


# Where the hooks, skills, agents and templates are: in the wheel, or at a checkout's top.

PACKAGE_FOLDER = Path(__file__).resolve().parents[1]
IN_WHEEL = PACKAGE_FOLDER / "bundle"
CHECKOUT = PACKAGE_FOLDER.parents[1]
BUNDLED = IN_WHEEL if IN_WHEEL.is_dir() else CHECKOUT
