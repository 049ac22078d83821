"""What `doctor` reports, and its trial of a hook command."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from selfsense.hosts.settings_file import our_hooks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.fields import Json


@dataclass
class Note:
    subject: str
    text: str
    mend: str | None = None  # only a problem has one


def trial(
    subject: str, words: list[str], payload: Json, variables: dict[str, str], mend: str
) -> Note:
    """A hook always exits 0, so the proof that it ran is the state in its scratch home."""
    with tempfile.TemporaryDirectory() as home:
        # With no project named, the hook takes the scratch folder for it.
        env = os.environ | variables | {"SELFSENSE_HOME": home, "CLAUDE_PROJECT_DIR": ""}
        with suppress(OSError, subprocess.TimeoutExpired):
            given = json.dumps(payload).encode()
            subprocess.run(words, input=given, env=env, cwd=home, capture_output=True, timeout=20)
        if any(Path(home).glob("sessions/*.json")):
            return Note(subject, "wired, and its hook command runs")
    command = words[-1] if words[1] == "-c" else words[0]
    return Note(subject, f"its hook command does not run, so every rule is blind: {command}", mend)


def of_wiring(subject: str, settings: Json, events: list[str], root: str, mend: str) -> Note:
    """Of a file of JSON hooks. The first of the events is tried. `root` is a plugin's folder."""
    ours = our_hooks(settings)
    if lacking := sorted(set(events) - set(ours)):
        return Note(subject, f"it lacks our hooks for {', '.join(lacking)}", mend)
    payload = {"session_id": "doctor", "hook_event_name": events[0]}
    variables = dict.fromkeys(("PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT") if root else (), root)
    return trial(
        subject,
        [shutil.which("sh") or "/bin/sh", "-c", ours[events[0]][0]],
        payload,
        variables,
        mend,
    )
