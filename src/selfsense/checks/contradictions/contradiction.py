"""One thing that a reply says, and the fact that is against it."""

from __future__ import annotations

from selfsense.base.record import Record

QUOTED_CLAIM = 70
QUOTED_COMMAND = (160, 20)  # characters and words
QUOTED_LINE = (120, 14)
QUOTED_BRIEFLY = (60, 6)  # when there are several things to say


class Contradiction(Record):
    claim: str = ""
    fact: str = ""
    brief_fact: str = ""
    order: int = 0  # of a failed run that the reply calls passing
    rests_on: int = 0  # the order of the run or the act that it quotes
    subject: str = ""  # `run:ORDER`, `invented:ORDER`, `act:KIND` or `file:PATH`
