"""Something done for the world outside the working folder."""

from __future__ import annotations

from selfsense.base.record import Record


class Act(Record):
    kind: str = ""  # commit, push, pull-request or deploy; or ci, for a look at its verdict
    worked: bool | None = None  # None if the output does not tell
    is_pending: bool = False
    line: str = ""  # the line that shows a failure

    # From the ledger.
    label: str = ""
    order: int = 0
    turn: int = 0
