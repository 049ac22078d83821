"""The host's own word on which instruction files it has loaded.

It reports each file by a hook that it does not wait for, all at once. So they go into a list of
their own, with no lock, and the session's next hook reads that.
"""

from __future__ import annotations

import json

from selfsense.base import files
from selfsense.base.fields import string
from selfsense.engine.snapshots import open_gate, shell_file

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

ENDING = "loaded"
VERSION = 1
BY_PEOPLE = ("User", "Project", "Local", "Managed")  # and not the agent's own memory
LARGEST = 256 * 1024  # bytes


def note(session: str, payload: dict[str, Any]) -> None:
    path, listing = string(payload.get("file_path")), shell_file(session, ENDING)
    is_new = path and "\0" not in path and path not in files_of(session)
    if listing and is_new and payload.get("memory_type", "Project") in BY_PEOPLE:
        with open(listing, "ab", opener=files.private) as file:
            file.write(f"\n{json.dumps({'version': VERSION, 'path': path})}".encode())
        open_gate(session)


def files_of(session: str) -> list[str]:
    lines = files.read(shell_file(session, ENDING) or "", LARGEST).splitlines()
    return sorted({string(files.object_in(each).get("path")) for each in lines} - {""})
