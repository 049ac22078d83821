"""The check `unsure-claims`."""

from __future__ import annotations

from selfsense.model.events import Reply
from selfsense.model.finding import Finding
from selfsense.readers.prose.reply import statements
from selfsense.scores.confidence_topography import FIRM
from selfsense.scores.replies import Replies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts


def unsure_claims(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    """Much of the reply is hedged, guessed or unsupported. This is only ever a note."""
    claims = Replies.of(facts).claims
    if not claims:
        return None
    unsure = sum(claim.score < FIRM for claim in claims) / len(statements(event.text))
    if unsure <= settings.senses.unsure_share:
        return None
    return Finding(
        key=str(facts.turn.number),
        signal=f"{unsure:.0%} of the reply's claims are below Firm Ground.",
        impact="Guesses may pass for facts.",
        action="Say which parts are uncertain.",
    )
