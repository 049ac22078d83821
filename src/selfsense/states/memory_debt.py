"""What the person said should last is in no memory file.

Turns without a memory write are only `low`: most turns hold nothing worth saving.
"""

from __future__ import annotations

from selfsense.engine.rules import report
from selfsense.engine.window import used_share
from selfsense.text.display import count, quote

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Event
    from selfsense.engine.records import Report
    from selfsense.engine.session import Session

IMPACT = "They will be lost when this session ends."
ACTION = "Write those that should outlast this session to memory in one go, and tell the person what you saved."


def check(session: Session, event: Event, settings: Settings) -> Report | None:
    limits = settings.states
    unsaved = [pin["text"] for pin in session.pins if pin["firm"] and not pin["saved"]]
    episode = session.memory_writes
    if len(unsaved) > limits.unsaved_facts or (unsaved and used_share(session, settings) >= limits.fatigue_medium):
        quoted = "; ".join(quote(text, 110) for text in unsaved[-3:])
        return report(
            episode, "medium", f"{count(len(unsaved), 'standing instruction')} not saved: {quoted}.", IMPACT, ACTION
        )
    facts = session.decisions + sum(not pin["saved"] for pin in session.pins)
    turns = session.requests_since_memory
    if facts > limits.unsaved_facts or turns > limits.memory_turns:
        signal = f"{count(turns, 'turn')} and {count(facts, 'decision')} since the last memory write."
        return report(episode, "low", signal, "Decisions may be lost when this session ends.", ACTION)
    return None
