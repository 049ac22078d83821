"""A recorded session is read as moments: the events of what would have been one hook."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from selfsense.ledger.events import Event


class NotATranscript(Exception):
    pass


@dataclass
class Moment:
    line: int
    agent: str  # empty for the main thread
    events: list[Event]

    def __post_init__(self) -> None:
        for event in self.events:
            event.line = self.line


def stamped(events: list[Event], record: dict[str, Any]) -> list[Event]:
    """With the record's time."""
    written = str(record.get("timestamp")).replace("Z", "+00:00")
    try:
        at = datetime.fromisoformat(written).timestamp()
    except (ValueError, OverflowError):
        at = 0.0
    for event in events:
        event.at = at
    return events
