"""What one hook found and has to say."""

from __future__ import annotations

from selfsense.base.record import Record, list_of
from selfsense.model.finding import Finding


class Outcome(Record):
    findings: list[Finding] = list_of(Finding)
    faults: list[tuple[str, Exception]] = []  # our own failures, each with the part that failed
    to_model: str = ""
    to_person: str = ""
    answer: str = ""  # to a slash command, in place of the model's
    receipt: str = ""  # also at the end of `to_person`
    asks: bool = False  # the person should approve the command first
    denies: bool = False  # the call must not run, and `to_model` says why
    restores: bool = False  # `to_model` is what was kept through a compaction
    continues: bool = False  # the turn goes on, with `to_model` as the reason
    wants_reading: bool = False  # a turn waits for the model that the host lends
    is_duplicate: bool = False  # another installation has handled this payload

    def tell_person(self, note: str) -> None:
        self.to_person = f"{self.to_person}\n{note}".strip()
