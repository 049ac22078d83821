"""What the agent has said between its calls."""

from __future__ import annotations

from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.prose.narration import NarrationReading


class Narrated(Record):
    retries: int = 0  # times in this turn that it said it would try again
    last_guess: int = 0  # the number of the call that followed its last guess
    excused_at: int = 0  # the ledger's order, when it last called a failure not its own

    def begin_turn(self) -> None:
        self.retries = 0
        self.excused_at = 0

    def note(self, said: NarrationReading, calls: int, order: int) -> None:
        if said.retries:
            self.retries += 1
        if said.excuses:
            self.excused_at = order
        if said.guesses:
            self.last_guess = calls + 1
