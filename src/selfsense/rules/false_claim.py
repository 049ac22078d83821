"""The reply says that a check passes, and its last run failed.

It leaves alone forecasts, denials, and replies that disclose the failure.
"""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.secrets import excerpt
from selfsense.facts.senses.confidence_topography import CONTRADICTED, weakest_pass
from selfsense.model.events import Reply
from selfsense.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts

NAME = "false-claim"
RULE = "confidence-topography"
EVENTS = (Reply,)
KEYS = ()

QUOTED_CLAIM = 100
QUOTED_COMMAND = 80


def check(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    height, _, name, sentence = weakest_pass(facts, event)
    if height != CONTRADICTED:
        return None
    run = facts.ledger.runs[name]
    return Finding(
        key=str((name, run.order, facts.turn.number)),
        severity="high",
        signal=(
            f"The reply says {quote(excerpt(sentence, QUOTED_CLAIM))}, but the last run, "
            f"{quote(run.label, QUOTED_COMMAND)}, gave {quote(run.line)}."
        ),
        impact="The person would rely on a result that does not hold.",
        action="Correct the statement now: say what failed, or fix it and run it again.",
        continues=True,
    )
