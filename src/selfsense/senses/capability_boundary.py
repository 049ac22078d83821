"""How far the agent is from the edge of what it knows: hedging, vagueness, contradiction and invention.

Hedging alone is only `low`, for it is often honesty. A statement that changes after an edit, or that the reply itself
calls a correction, is no contradiction.
"""

from __future__ import annotations

from selfsense.engine.rules import report
from selfsense.text import claims
from selfsense.text.citations import cited_files
from selfsense.text.display import count, quote
from selfsense.text.prose import has, spaced
from selfsense.text.reply import Sentence, hedged_share, specific_share, statements
from selfsense.text.secrets import excerpt
from selfsense.text.terms import likeness, signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Reply
    from selfsense.engine.records import Report, Statement
    from selfsense.engine.session import Session

MOST_STATEMENTS = 30
STATEMENTS_PER_REPLY = 10
IMPACT = "The person cannot tell which parts to trust."


def score(session: Session, event: Reply, settings: Settings) -> float | None:
    stated = statements(event.text)
    session.conflict = _conflict_with_results(session, event) or _conflict_with_itself(session, stated, event.text)
    if not stated:
        return None
    turn = session.turn
    return (
        1.0
        - 0.8 * hedged_share(stated)
        - 0.2 * (1 - specific_share(stated))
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
    if (hedged := hedged_share(statements(event.text))) > limits.hedging_share:
        return report(
            turn["number"], "low", f"{hedged:.0%} of the reply is hedged.", IMPACT, "Say where your knowledge ends."
        )
    return None


def _conflict_with_results(session: Session, event: Reply) -> str:
    """The reply speaks of a file as there, just after a call found it missing."""
    for stumble in session.stumbles:
        kind, word, _ = stumble["missing"]
        for path in cited_files(event.text) if kind == "path" and not session.turn["edits"] else []:
            if f"/{word}".endswith(f"/{path}") and path.rpartition("/")[2] not in session.touched:
                return f"The reply cites {quote(path)}, but a call found it missing: {quote(stumble['error'])}."
    return ""


def _conflict_with_itself(session: Session, stated: list[Sentence], reply: str) -> str:
    fresh = [_statement(sentence, session) for sentence in stated if _is_plain_fact(sentence)][:STATEMENTS_PER_REPLY]
    earlier = [each for each in session.statements if each["changes"] == session.changes]
    session.statements = (earlier + fresh)[-MOST_STATEMENTS:]
    pairs = [(new, old) for new in fresh for old in earlier if _clash(new, old, session)]
    if not pairs or has(spaced(reply), claims.CORRECTIONS):
        return ""
    new, old = pairs[0]
    session.statements = [each for each in session.statements if each is not old]
    return f"The reply says {quote(new['text'])}, with no edit since one said {quote(old['text'])}."


def _clash(new: Statement, old: Statement, session: Session) -> bool:
    if new["figures"] == old["figures"]:
        differs = new["negated"] != old["negated"]
    else:  # a figure may well move once something has been run
        differs = len(new["figures"]) == len(old["figures"]) == 1 and not session.turn["calls"]
    return differs and likeness(new["terms"], old["terms"]) >= 0.9


def _is_plain_fact(sentence: Sentence) -> bool:
    qualified = sentence.hedged or sentence.text.startswith("|") or has(sentence.words, claims.CONDITIONS)
    return 3 <= len(sentence.terms) <= 12 and not qualified


def _statement(sentence: Sentence, session: Session) -> Statement:
    return {
        "text": excerpt(sentence.text, 100),
        "terms": sentence.terms,
        "negated": not claims.NEGATIONS.isdisjoint(sentence.tokens),
        "figures": [signature(token) for token in sentence.tokens[2:] if token.isdigit()][:4],
        "changes": session.changes,
    }
