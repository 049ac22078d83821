"""How much has happened since the agent last wrote to its memory."""

from __future__ import annotations

from selfsense.facts.known import Part


class Memory(Part):
    NAME = "memory"
    writes: int = 0
    requests: int = 0
    decisions: int = 0
