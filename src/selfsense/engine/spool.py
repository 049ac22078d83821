"""Events that could not get the lock wait here for the next hook that does."""

from __future__ import annotations

import os
import time

from selfsense.base import files
from selfsense.base.masking import mask
from selfsense.engine.migrations import event_from_version_1
from selfsense.ledger import events
from selfsense.rules.rule import Instructions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.engine.session import Session

VERSION = 2
# The classes' names are stored, and a test holds them fixed.
KINDS: dict[str, Any] = {
    kind.__name__: kind for kind in (*events.Event.__subclasses__(), Instructions)
}


def put(stem: str, waiting: list[events.Event], fingerprint: str, origin: str) -> None:
    entry = {
        "version": VERSION,
        "fingerprint": fingerprint,
        "origin": origin,
        "events": list(map(_row, waiting)),
    }
    path = os.path.join(f"{stem}.spool", f"{time.time_ns()}-{os.getpid()}.json")
    files.replace(path, files.to_json(entry))


def take(session: Session, paths: list[str]) -> list[events.Event]:
    """The events that no other installation has handled. A damaged file holds none."""
    taken = []
    for path in paths:
        try:
            entry = files.read_json(path)
            found = [_event(row, entry["version"]) for row in entry["events"]]
            if not session.is_duplicate(entry["fingerprint"], entry["origin"]):
                taken += found
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            continue
    return taken


def _row(event: events.Event) -> dict[str, Any]:
    row = {"event": type(event).__name__, **event.stored()}
    if "text" in row:
        row["text"] = mask(row["text"])
    return row


def _event(row: dict[str, Any], version: int) -> events.Event:
    kind: type[events.Event] = KINDS[row.pop("event")]
    return kind.load(event_from_version_1(row) if version == 1 else row)
