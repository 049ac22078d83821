"""What `doctor` reports, and its trial of a hook command."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Note:
    subject: str
    text: str
    mend: str | None = None  # only a problem has one


def runs(words: list[str], payload: dict[str, Any], variables: dict[str, str]) -> bool:
    """A hook always exits 0, so the proof that it ran is the state in its scratch home."""
    with tempfile.TemporaryDirectory() as home:
        with suppress(OSError, subprocess.TimeoutExpired):
            subprocess.run(
                words,
                input=json.dumps(payload).encode(),
                env=os.environ | variables | {"SELFSENSE_HOME": home},
                cwd=home,
                capture_output=True,
                timeout=20,
            )
        return any(Path(home).glob("sessions/*.json"))


def trial_note(subject: str, ran: bool, command: str, mend: str) -> Note:
    if ran:
        return Note(subject, "wired, and its hook command runs")
    return Note(subject, f"its hook command does not run, so every rule is blind: {command}", mend)
