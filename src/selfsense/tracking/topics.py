"""Topics: which one a prompt belongs to, and when one is closed."""

from __future__ import annotations

from selfsense.text import requests
from selfsense.text.secrets import excerpt
from selfsense.text.terms import merge, share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Prompt
    from selfsense.engine.records import Topic
    from selfsense.engine.session import Session

MOST_TOPICS = 6
IN_LAST_REPLY = 0.1


def note(session: Session, event: Prompt, typed: str, asked: list[int], settings: Settings) -> None:
    if session.topics and requests.signs_off(typed):
        session.topics[-1]["open"] = False
    if not session.topics:
        session.turn["topic"] = "first"
    elif asked and not session.turn["objection"]:
        best = max(reversed(session.topics), key=lambda topic: share(asked, topic["terms"]))
        if _stands_alone(session, typed, asked):
            session.turn["topic"] = "new"
        elif share(asked, best["terms"]) > share(asked, session.topics[-1]["terms"]) + 0.25:
            session.topics = [*(topic for topic in session.topics if topic is not best), best]
            best["open"] = True
    if asked and session.turn["topic"] != "same":
        _open(session, typed or event.text)
    if asked:
        session.topics[-1]["asked"] = merge(session.topics[-1]["asked"], asked, 60)


def _stands_alone(session: Session, typed: str, asked: list[int]) -> bool:
    """Would it do as well in a fresh session? Not if it reacts to the last reply, or speaks of what was worked on."""
    known = share(asked, [term for topic in session.topics for term in topic["terms"]])
    if requests.changes_subject(typed):
        return known < 0.7
    last = session.turns[-1] if session.turns else session.turn
    if session.follows_on or last["interrupted"] or share(asked, last["reply"]) > IN_LAST_REPLY or len(asked) < 3:
        return False
    if not session.english:  # we cannot tell whether it follows on, so ask more of its terms
        return len(asked) >= 8 and known <= 0.1
    return known <= (0.4 if len(asked) >= 5 else 0.0)


def _open(session: Session, text: str) -> None:
    topic: Topic = {
        "label": excerpt(text, 60),
        "turn": session.turn["number"],
        "asked": [],
        "terms": [],
        "files": [],
        "open": True,
    }
    if not any(earlier["open"] for earlier in session.topics) and len(session.topics) > 2:
        session.topic_episode += 1
    for earlier in session.topics:
        earlier["terms"] = merge(earlier["terms"], earlier["asked"], 200)
    session.topics = [*session.topics, topic][-MOST_TOPICS:]
