"""Events that could not get the lock wait here, a file for each hook, for the next hook that does."""

from __future__ import annotations

import os
import time

from selfsense import files
from selfsense.engine import events as kinds
from selfsense.text.secrets import mask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.events import Event

VERSION = 1


def put(stem: str, events: list[Event], fingerprint: str, origin: str) -> None:
    rows = [
        {"event": type(event).__name__} | {k: mask(v) if k == "text" else v for k, v in vars(event).items()}
        for event in events
    ]
    entry = {"version": VERSION, "fingerprint": fingerprint, "origin": origin, "events": rows}
    files.replace(os.path.join(f"{stem}.spool", f"{time.time_ns()}-{os.getpid()}.json"), files.to_json(entry))


def get(path: str) -> tuple[list[Event], str, str]:
    """The events, and the fingerprint and origin of the hook that left them. A damaged file holds none."""
    try:
        entry = files.read_json(path)
        events = []
        for row in entry["events"]:
            event = object.__new__(getattr(kinds, row.pop("event")))
            vars(event).update(row)
            events.append(event)
        return events, entry["fingerprint"], entry["origin"]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return [], "", ""
