"""An item of the agent's own to-do list."""

from __future__ import annotations

from selfsense.base.record import Record


class Todo(Record):
    id: str = ""
    text: str = ""  # empty in an update that changes only its state
    open: bool = True
