"""How much has happened since the agent last wrote to its memory."""

from __future__ import annotations

from selfsense.facts.known import Part


class Memory(Part):
    NAME = "memory"
    writes: int = 0
    requests: int = 0
    decisions: int = 0

    def note_request(self) -> None:
        self.requests += 1

    def note_decision(self) -> None:
        self.decisions += 1

    def note_write(self) -> None:
        self.writes += 1
        self.requests = 0
        self.decisions = 0
