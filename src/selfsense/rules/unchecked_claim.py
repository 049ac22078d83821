"""The reply says that a check passes, and none has run since the last edit."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.secrets import excerpt
from selfsense.facts.senses.confidence_topography import UNCHECKED, weakest_pass
from selfsense.model.events import Reply
from selfsense.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts

NAME = "unchecked-claim"
RULE = "confidence-topography"
EVENTS = (Reply,)
KEYS = ()

QUOTED_CLAIM = 100


def check(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    height, why, name, sentence = weakest_pass(facts, event)
    if height != UNCHECKED or not facts.ledger.sees_tools:
        return None
    return Finding(
        key=str((name, facts.ledger.last_edit)),
        severity="medium",
        signal=f"The reply says {quote(excerpt(sentence, QUOTED_CLAIM))}, but {why}.",
        impact="The result is not known.",
        action="Run the check before relying on it, or tell the person that it has not been run.",
    )
