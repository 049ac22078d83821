"""Reading parts of a rollout that Codex is still writing. A record's place is its first byte."""

from __future__ import annotations

import os

from selfsense.base import files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.base.fields import Json

LONGEST_LINE = 1024 * 1024  # a longer one is an image, or the history at a compaction
LONGEST_REACH = 8 * 1024 * 1024
LOOK_BACK = 256 * 1024
TURN_START = b'"task_started"'
REQUEST = b'_call"'  # ends the type of each kind of request


def opening_field(path: str, name: str) -> str:
    """A string in the first record. Its short fields come before the host's long prompt."""
    if not os.path.isfile(path):
        return ""
    after = files.first_line(path).partition(f'"{name}":')[2].lstrip()
    return after[1:].partition('"')[0] if after.startswith('"') else ""


def start_of_turn(path: str) -> int:
    """Where to begin in a file that is new to us. What lies before is history, or a parent's."""
    with open(path, "rb") as file:
        start = file.seek(max(0, os.path.getsize(path) - LONGEST_LINE))
        data = file.read(LONGEST_LINE)
    return start + data.rfind(b"\n", 0, max(0, data.rfind(TURN_START))) + 1


def records(path: str, place: int) -> Iterator[tuple[int, int, Json]]:
    """Each record from there on, after its own place and that of the next."""
    with open(path, "rb") as file:
        file.seek(place)
        while line := file.readline(LONGEST_LINE):
            if len(line) < LONGEST_LINE and not line.endswith(b"\n"):
                return  # still being written: it is left for the next hook
            yield place, place + len(line), files.object_in(line)
            place += len(line)


def record_at(path: str, place: int) -> Json:
    return next((record for _, _, record in records(path, place)), {})


def latest_requests(path: str) -> Iterator[Json]:
    """The model's last requests for calls, the latest first."""
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - LOOK_BACK))
        lines = file.read(LOOK_BACK).split(b"\n")
    return (files.object_in(line) for line in reversed(lines) if REQUEST in line)
