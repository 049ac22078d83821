"""Loops that are made of successful calls, or of failures that never look alike."""

from __future__ import annotations

from selfsense.base.lists import drop_oldest
from selfsense.base.record import Record, dict_of, list_of
from selfsense.facts.known import Part
from selfsense.facts.streaks import SLEEP_WEIGHT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from selfsense.model.call import Call
    from selfsense.model.edit import Edit
    from selfsense.model.run import Run


class Repetition(Record):
    UNSTORED = ("orders",)

    kind: Literal["read", "script", "swap", "test"] = "read"
    name: str = ""  # the file, the command or the test
    count: int = 0
    first: int = 0  # the number of its first call
    mark: int = 0  # a swap's latest text, or how many edits there were at a test's latest failure
    orders: list[int] = []  # of the calls, in the ledger; of a look, only the latest


class Repetitions(Part):
    NAME = "repetitions"
    UNSTORED = ("latest",)

    looks: dict[str, int] = {}  # how often each call has had one answer, with no change between
    swaps: dict[str, Repetition] = dict_of(Repetition)
    red_tests: dict[str, Repetition] = dict_of(Repetition)
    latest: list[Repetition] = list_of(Repetition)  # those that the latest calls have added to
    last_call: float = 0.0
    edits: int = 0
    last_change: int = 0  # the number of that call

    def begin_turn(self) -> None:
        """The person may well ask for another look, or for a change to be undone."""
        self.looks = {}
        self.swaps = {}

    def note(self, call: Call, number: int, at: float, patience: int) -> None:
        for edit in call.edits if call.runs or not call.failed else []:
            self.latest += self._note_edit(edit, number, call.order)
        for run in call.runs if call.own_output else []:
            self.latest += self._note_run(run, number, call.order)
        # Asking again after a long wait is patience. Reading a file again is not.
        waited = max(at - (self.last_call or at), call.seconds_slept * SLEEP_WEIGHT)
        self.last_call = at
        if call.changes or (call.kind == "shell" and waited >= patience):
            self.looks = {}
            self.last_change = number
        elif (call.status, call.kind) in (("ok", "read"), ("ok", "shell")):
            self.latest.append(self._note_look(call))

    def _note_look(self, call: Call) -> Repetition:
        key = f"{call.identity:x} {sum(call.result):x}"
        self.looks[key] = self.looks.pop(key, 0) + 1
        repetition = Repetition(name=call.label, count=self.looks[key], first=self.last_change)
        repetition.orders = [call.order]
        drop_oldest(self.looks, 40)
        if call.kind == "shell" and call.own_output:
            repetition.kind = "script"
        return repetition

    def _note_edit(self, edit: Edit, number: int, order: int) -> list[Repetition]:
        if not edit.cosmetic and not edit.only_logs:
            self.edits += 1
        if edit.before == edit.after:
            return []
        key = f"{edit.path} {edit.before ^ edit.after:x}"  # the same in both directions
        repetition = self.swaps.pop(key, None) or Repetition(
            kind="swap", name=edit.path, first=number
        )
        if repetition.mark == edit.before:
            repetition.count += 1
        repetition.mark = edit.after
        repetition.orders.append(order)
        self.swaps[key] = repetition
        drop_oldest(self.swaps, 12)
        return [repetition]

    def _note_run(self, run: Run, number: int, order: int) -> list[Repetition]:
        if run.check != "tests" or run.on_other_code or not (run.failing or run.result == "passed"):
            return []  # it did not get as far as the tests
        known = self.red_tests
        self.red_tests = {}
        found = []
        for name in run.failing[:10]:
            repetition = known.get(name) or Repetition(
                kind="test", name=name, first=number, mark=self.edits, orders=[order]
            )
            if repetition.mark != self.edits:
                repetition.count += 1
                repetition.mark = self.edits
                repetition.orders.append(order)
                found.append(repetition)
            self.red_tests[name] = repetition
        # Others that were red have been mended, so these may simply not have had their turn.
        is_progress = len(known) > len(self.red_tests)
        for repetition in found if is_progress else []:
            repetition.count = 0
            repetition.orders = [order]
        return found
