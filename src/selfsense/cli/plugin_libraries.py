"""`selfsense setup`: the libraries for a plugin, which comes without them.

It can use only the standard library.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys

from selfsense.base import bundle, libraries
from selfsense.base.console import REFUSED
from selfsense.base.system import folder, plugin_data, venv_python


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="selfsense setup")
    parser.add_argument("--data", default=plugin_data())
    options = parser.parse_args(arguments)
    if libraries.here():
        libraries.record(sys.executable)
        print("selfsense: the libraries are already installed.")
        return 0
    venv = os.path.join(options.data or folder("cache"), "venv")
    print(f"selfsense: installing the libraries into {venv}", flush=True)
    if not _install(venv):
        print("selfsense: that failed, for the reason above. The hooks go on working.")
        return REFUSED
    libraries.record(venv_python(venv))
    print("selfsense: done. All the commands now work.")
    return 0


def _install(venv: str) -> bool:
    create = [sys.executable, "-I", "-m", "venv", venv]
    install = [venv_python(venv), "-I", "-m", "pip", "install", "--quiet", str(bundle.ROOT)]
    return subprocess.call(create) == 0 and subprocess.call(install) == 0
