"""What the agent has said between its calls."""

from __future__ import annotations

from selfsense.base.record import Record


class Narrated(Record):
    retries: int = 0  # times in this turn that it said it would try again
    last_guess: int = 0  # the number of the call that followed its last guess
    excused_at: int = 0  # the ledger's order, when it last called a failure not its own
