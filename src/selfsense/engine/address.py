"""A finding's signal is written for the agent. To the person, it says "you" of them."""

from __future__ import annotations

import re

from selfsense.base.display import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.finding import Finding

TURNED_ROUND = {
    "You ran": "The agent ran",
    "You edited": "The agent edited",
    "You added": "The agent added",
    "your edits": "the agent's edits",
    "your command": "the agent's command",
    "The person has": "You have",
    "the person is": "you are",
    "of the person's": "of yours",
    "The person": "You",
    "the person": "you",
}
QUOTATION_OR_ADDRESS = "|".join(["«[^»]*»", *TURNED_ROUND])
SECOND_STOP = r"(?<=[.!?]»)\."


def to_the_person(signal: str) -> str:
    """What it quotes stays as it is."""
    signal = re.sub(SECOND_STOP, "", printable(signal))
    return re.sub(QUOTATION_OR_ADDRESS, lambda match: TURNED_ROUND.get(match[0], match[0]), signal)


def signal_of(finding: Finding) -> str:
    """The second reader's words are a model's own, and are already for the person."""
    return finding.signal if finding.by else to_the_person(finding.signal)
