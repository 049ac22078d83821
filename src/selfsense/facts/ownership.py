"""Which uncommitted work is the agent's own, and which is the person's."""

from __future__ import annotations

from selfsense.base.lists import appended
from selfsense.base.record import Record
from selfsense.readers.terms import signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.call import Call
    from selfsense.model.events import Start

MOST_FILES = 300
MOST_SPANS = 12


class Ownership(Record):
    changed_before: list[int] = []  # hashes of the files that had changes when the session began
    is_start_unknown: bool = False  # any file may have had
    command_spans: list[tuple[float, float]] = []  # when the agent's latest commands ran
    last_event: float = 0.0
    stashes: int = 0  # that the agent has made

    def note_start(self, event: Start) -> None:
        changed = event.changed
        self.changed_before = list(map(signature, changed[:MOST_FILES])) or self.changed_before
        self.is_start_unknown |= event.is_unknown or len(changed) > MOST_FILES

    def note_call(self, call: Call, at: float) -> None:
        """A formatter or a generator changes files that its command does not name."""
        may_write = call.kind in ("shell", "delegate") and call.own_output and not call.failed
        if may_write and self.last_event and (call.opaque or not call.is_query):
            span = (round(self.last_event, 2), round(at, 2))
            self.command_spans = appended(self.command_spans, span, MOST_SPANS)
        self.stashes = max(0, self.stashes + call.stashes)

    def note_time(self, at: float) -> None:
        self.last_event = at

    def is_agents(self, path: str, written_at: float, was_edited: bool) -> bool:
        if self.is_start_unknown or signature(path) in self.changed_before:
            return False
        return was_edited or any(start <= written_at <= end for start, end in self.command_spans)
