"""`selfsense setup`: the libraries for a plugin, which comes without them. It can use only the standard library."""

from __future__ import annotations

import argparse
import os
import subprocess
import sys

from selfsense.base import bundle, libraries
from selfsense.base.system import folder, plugin_data, venv_python


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="selfsense setup")
    parser.add_argument("--data", default=plugin_data())
    venv = os.path.join(parser.parse_args(arguments).data or folder("cache"), "venv")
    if libraries.here():
        libraries.record(sys.executable)
        print("selfsense: the libraries are already installed.")
        return 0
    print(f"selfsense: installing the libraries into {venv}", flush=True)
    python = venv_python(venv)
    steps = (
        [sys.executable, "-I", "-m", "venv", venv],
        [python, "-I", "-m", "pip", "install", "--quiet", str(bundle.ROOT)],
    )
    if any(subprocess.call(step) for step in steps):
        print(
            "selfsense: that failed, for the reason above. The hooks go on working, on their defaults."
        )
        return 3
    libraries.record(python)
    print("selfsense: done. HARNESS.md, the reservoir and the commands now work.")
    return 0
