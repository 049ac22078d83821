"""Running the `openclaw` command."""

from __future__ import annotations

import shutil
import subprocess

from selfsense.base.user_files import Unusable

NOT_ON_PATH = (
    "openclaw is not on PATH. "
    "`selfsense install openclaw --dir DIR` assembles the plugin without it"
)
LONGEST_OUTPUT = 2000  # characters, from the end, where the cause is


def run(*words: str) -> None:
    done = attempt(*words)
    if done.returncode:
        output = (done.stdout + done.stderr).strip()[-LONGEST_OUTPUT:]
        raise Unusable(f"`openclaw {' '.join(words)}` failed:\n{output}")


def attempt(*words: str, timeout: float | None = None) -> subprocess.CompletedProcess[str]:
    program = shutil.which("openclaw")
    if program is None:
        raise Unusable(NOT_ON_PATH)
    return subprocess.run(
        [program, *words],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=timeout,
    )
