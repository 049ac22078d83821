"""What the agent says between its calls."""

from __future__ import annotations

from selfsense.text.prose import has, phrases, spaced
from selfsense.text.terms import merge, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Narration
    from selfsense.engine.session import Session

RETRIES = phrases("try again, try that again, try once more, one more try, let me retry, another attempt")
DECISIONS = phrases(
    "i decided, ive decided, ill go with, well go with, i chose, we agreed, the decision is, settled on"
)
GUESSES = phrases("maybe, perhaps, probably, might, i guess, i think, not sure, hopefully, lets just")


def narration(session: Session, event: Narration, settings: Settings) -> None:
    words = spaced(event.text[:2000])
    session.retries += has(words, RETRIES)
    session.decisions += has(words, DECISIONS)
    if has(words, GUESSES):
        session.last_guess = session.calls + 1
    session.narrated = merge(session.narrated, terms(event.text, 60), 300)
