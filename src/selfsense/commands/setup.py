"""`selfsense setup`: the libraries for a plugin, which comes without them.

It can use only the standard library.
"""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
from argparse import Namespace

from selfsense.base import libraries
from selfsense.base.console import REFUSED
from selfsense.base.libraries import BUNDLED
from selfsense.base.system import folder, plugin_data, venv_python
from selfsense.commands.options import command, option

TOO_OLD = (
    "selfsense: the libraries need Python 3.10 or later, and none was found on PATH. Install one, "
    "and run this again. Only the report needs them: the hooks go on working."
)


@command("setup", option("--data", "The plugin's data folder.", default=plugin_data()))
def run(options: Namespace) -> int:
    """Download the libraries for a plugin that was installed without pip."""
    if libraries.here():
        libraries.record(sys.executable)
        print("selfsense: the libraries are already installed.")
        return 0
    python = _new_enough_python()
    if python is None:
        print(TOO_OLD)
        return REFUSED
    venv = os.path.join(options.data or folder("cache"), "venv")
    print(f"selfsense: installing the libraries into {venv}", flush=True)
    if not _install(python, venv):
        print("selfsense: that failed, for the reason above. The hooks go on working.")
        return REFUSED
    libraries.record(venv_python(venv))
    print("selfsense: done. All the commands now work.")
    return 0


def _new_enough_python() -> str | None:
    """The hooks may be running on a Mac's own Python, though a newer one is installed."""
    if sys.version_info >= libraries.OLDEST_PYTHON:
        return sys.executable
    names = [f"python3.{minor}" for minor in range(15, 9, -1)]
    return next(filter(None, map(shutil.which, names)), None)


def _install(python: str, venv: str) -> bool:
    create = [python, "-I", "-m", "venv", venv]
    install = [venv_python(venv), "-I", "-m", "pip", "install", "--quiet", str(BUNDLED)]
    return subprocess.call(create) == 0 and subprocess.call(install) == 0
