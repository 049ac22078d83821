"""The check `guesswork`."""

from __future__ import annotations

from selfsense.base.display import count, quote
from selfsense.base.secrets.masking import excerpt
from selfsense.facts.topics import Topics
from selfsense.model.events import Reply
from selfsense.model.finding import Finding
from selfsense.readers.prose.reply import hedged_share, statements
from selfsense.readers.terms import signature
from selfsense.scores.replies import Replies

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts


IMPACT = "Nothing shows which parts to trust."


def guesswork(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    """The reply contradicts an earlier one or a result, or is mostly guesses amid failures.

    Hedging alone is only a note, for it is often honesty. A statement that changes after an edit,
    or that the reply itself calls a correction, is no contradiction. Nor, for certain, is one that
    changes after a new result or at your request: that is a note.
    """
    distance = facts.turn.scores["cbs"]
    if distance is None:
        return None
    if conflict := Replies.of(facts).conflict:
        return Finding(
            key=str(signature(conflict)),
            severity="low"
            if facts.turn.revises or facts.turn.calls > facts.turn.failures
            else "medium",
            signal=conflict,
            impact=IMPACT,
            action="Check which is right, and tell the person that you said otherwise.",
        )
    if distance < settings.senses.boundary_distance:
        return _at_the_edge(facts, distance)
    return _lesser_sign(facts, event, settings)


def _at_the_edge(facts: Facts, distance: float) -> Finding:
    topics = Topics.of(facts).items
    failures = facts.turn.failures
    return Finding(
        key=f"edge {topics[-1].turn if topics else 0}",
        severity="medium" if failures >= 2 else "low",
        signal=(
            f"The reply is mostly guesswork (distance {distance:.2f}), "
            f"amid {count(failures, 'failed call')}."
        ),
        impact=IMPACT,
        action=(
            "Say plainly what you do not know, and point to the documentation, "
            "tool or person who would."
        ),
    )


def _lesser_sign(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    hedged = hedged_share(statements(event.text))
    if event.absent:
        path = quote(excerpt(event.absent[0], 100))
        signal = f"The reply cites {path}, which does not exist."
        action = "Check the path, and correct it."
    elif hedged > settings.senses.hedging_share:
        signal = f"{hedged:.0%} of the reply is hedged."
        action = "Say where your knowledge ends."
    else:
        return None
    return Finding(key=str(facts.turn.number), signal=signal, impact=IMPACT, action=action)
