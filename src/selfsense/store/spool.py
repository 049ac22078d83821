"""Events that could not get the lock wait here for the next hook that does."""

from __future__ import annotations

import os
import time

from selfsense.base import files
from selfsense.base.secrets.masking import mask
from selfsense.house_rules.in_force import Instructions
from selfsense.model import events
from selfsense.store import version1

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from selfsense.engine.session import Session

VERSION = 2
# The names are stored, so they stay as they are even if a class is renamed.
KINDS: dict[str, type[events.Event]] = {
    "Start": events.Start,
    "Look": events.Look,
    "End": events.End,
    "Prompt": events.Prompt,
    "Answer": events.Answer,
    "Instructions": Instructions,
    "Rewind": events.Rewind,
    "Wake": events.Wake,
    "JobEnd": events.JobEnd,
    "Interrupt": events.Interrupt,
    "Narration": events.Narration,
    "Intent": events.Intent,
    "Calls": events.Calls,
    "Delegated": events.Delegated,
    "Reply": events.Reply,
    "Usage": events.Usage,
    "Compaction": events.Compaction,
    "SkillLoad": events.SkillLoad,
}
NAMES = {kind: name for name, kind in KINDS.items()}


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
    row = {"event": NAMES[type(event)], **event.stored()}
    if "text" in row:
        row["text"] = mask(row["text"])
    return row


def _event(row: dict[str, Any], version: int) -> events.Event:
    kind = KINDS[row.pop("event")]
    return kind.load(version1.event(row) if version == 1 else row)
