"""One file's change."""

from __future__ import annotations

from selfsense.base.record import Record


class Edit(Record):
    """The text is read once, by the hook that saw the change, and is never stored."""

    UNSTORED = ("removed", "added")

    path: str = ""  # relative, if it is inside the project
    removed: str = ""
    added: str = ""
