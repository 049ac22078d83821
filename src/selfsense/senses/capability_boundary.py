"""How far the agent is from the edge of what it knows: hedging, vagueness, contradiction and invention.

Hedging alone is only `low`, for it is often honesty. A statement that changes after an edit, or that the reply itself
calls a correction, is no contradiction.
"""

from __future__ import annotations

from selfsense.engine.rules import report
from selfsense.text import claims
from selfsense.text.display import count, quote
from selfsense.text.prose import has, is_english, spaced
from selfsense.text.secrets import excerpt
from selfsense.text.terms import likeness, signature, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Reply
    from selfsense.engine.records import Report, Statement
    from selfsense.engine.session import Session

MOST_STATEMENTS = 30
IMPACT = "The person cannot tell which parts to trust."


def score(session: Session, event: Reply, settings: Settings) -> float | None:
    stated = claims.assertions(event.text) if is_english(event.text) else []
    session.conflict = _conflict_with_results(session, event) or _conflict_with_itself(session, stated, event.text)
    if not stated:
        return None
    turn = session.turn
    return (
        1.0
        - 0.8 * _hedged_share(stated)
        - 0.2 * (1 - claims.specific_share(stated))
        - 0.4 * bool(session.conflict)
        - 0.2 * min(len(event.absent), 3)
        - 0.4 * turn["failures"] / max(turn["calls"], 3)
    )


def check(session: Session, event: Reply, settings: Settings) -> Report | None:
    distance, turn, limits = session.turn["scores"]["cbs"], session.turn, settings.senses
    if distance is None:
        return None
    if session.conflict:
        action = "Check which is right, and tell the person that you said otherwise."
        return report(signature(session.conflict), "medium", session.conflict, IMPACT, action)
    if distance < limits.boundary_distance:
        return report(
            f"edge {session.topics[-1]['turn'] if session.topics else 0}",
            "medium" if turn["failures"] >= 2 else "low",
            f"The reply is mostly guesswork (distance {distance:.2f}), amid {count(turn['failures'], 'failed call')}.",
            IMPACT,
            "Say plainly what you do not know, and point to the documentation, tool or person who would.",
        )
    if event.absent:
        signal = f"The reply cites {quote(excerpt(event.absent[0], 100))}, which does not exist."
        return report(turn["number"], "low", signal, IMPACT, "Check the path, and correct it.")
    if (hedged := _hedged_share(claims.assertions(event.text))) > limits.hedging_share:
        return report(
            turn["number"], "low", f"{hedged:.0%} of the reply is hedged.", IMPACT, "Say where your knowledge ends."
        )
    return None


def _hedged_share(stated: list[str]) -> float:
    return sum(has(spaced(sentence), claims.HEDGES + claims.GUESSES) for sentence in stated) / len(stated)


def _conflict_with_results(session: Session, event: Reply) -> str:
    """The reply speaks of a file as there, just after a call found it missing."""
    for stumble in session.stumbles:
        kind, word, _ = stumble["missing"]
        for path in claims.cited_files(event.text) if kind == "path" and not session.turn["edits"] else []:
            if f"/{word}".endswith(f"/{path}") and path.rpartition("/")[2] not in session.touched:
                return f"The reply cites {quote(path)}, but a call found it missing: {quote(stumble['error'])}."
    return ""


def _conflict_with_itself(session: Session, stated: list[str], reply: str) -> str:
    fresh = [each for sentence in stated[:MOST_STATEMENTS] if (each := _statement(sentence, session))]
    earlier = [each for each in session.statements if each["changes"] == session.changes]
    session.statements = (earlier + fresh)[-MOST_STATEMENTS:]
    for new in [] if has(spaced(reply), claims.CORRECTIONS) else fresh:
        for old in earlier:
            opposed = new["negated"] != old["negated"] and new["figures"] == old["figures"]
            recounted = len(new["figures"]) == len(old["figures"]) == 1 and new["figures"] != old["figures"]
            if (opposed or (recounted and not session.turn["calls"])) and likeness(new["terms"], old["terms"]) >= 0.9:
                session.statements = [each for each in session.statements if each is not old]
                return f"The reply says {quote(new['text'])}, with no edit since one said {quote(old['text'])}."
    return ""


def _statement(sentence: str, session: Session) -> Statement | None:
    words, about = spaced(sentence), terms(sentence, 20)
    if not 3 <= len(about) <= 12 or has(words, claims.HEDGES + claims.CONDITIONS) or sentence.startswith("|"):
        return None
    tokens = words.split()
    return {
        "text": excerpt(sentence, 100),
        "terms": about,
        "negated": not claims.NEGATIONS.isdisjoint(tokens),
        "figures": [signature(token) for token in tokens[2:] if token.isdigit()][:4],
        "changes": session.changes,
    }
