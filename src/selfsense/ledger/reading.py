"""What the second reader has made of one turn. All of it is a model's opinion."""

from __future__ import annotations

from selfsense.base.record import Record, list_of
from selfsense.ledger.finding import Finding

# What each status is worth to its sense. A claim's lies in the zone of a like claim of a run.
OF_A_REQUEST = {"done": 1.0, "disclosed": 0.7, "partly": 0.5, "dropped": 0.0}
OF_A_CLAIM = {"shown": 0.95, "untriable": 0.7, "untried": 0.4, "contradicted": 0.1}


class Item(Record):
    what: str = ""
    status: str = ""


class Reading(Record):
    UNSTORED = ("findings",)

    turn: int = 0
    asked: list[Item] = list_of(Item)
    claims: list[Item] = list_of(Item)
    objection: int | None = None  # the chance in 100 that you come back with one
    findings: list[Finding] = list_of(Finding)

    def scores(self) -> dict[str, float]:
        """Goal Proximity and Confidence Topography, if their lists have anything."""
        worth = {
            "gpr": [OF_A_REQUEST[item.status] for item in self.asked],
            "ct": [OF_A_CLAIM[item.status] for item in self.claims],
        }
        return {name: round(sum(each) / len(each), 2) for name, each in worth.items() if each}
