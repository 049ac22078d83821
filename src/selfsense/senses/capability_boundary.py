"""Capability Boundary: how far the agent is from the edge of what it knows."""

from __future__ import annotations

from itertools import product

from selfsense.base.display import count, quote
from selfsense.base.masking import excerpt
from selfsense.ledger.events import Reply
from selfsense.ledger.facts import Facts
from selfsense.ledger.finding import Finding
from selfsense.parse.claims import Sentence, cited_files, hedged_share, specific_share, statements
from selfsense.parse.terms import likeness, signature
from selfsense.parse.text import has, phrases, spaced
from selfsense.senses.index import Replies, Statement
from selfsense.states.context_fragmentation import Topics
from selfsense.states.memory_debt import DeadEnds

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
# How far the agent is from the edge of what it knows: hedging, vagueness and contradiction.

CONDITIONS = phrases("if, when, unless, would, will, should, could, before, after, option, step")
CORRECTIONS = phrases("""
    now, no longer, actually, i was wrong, correction, my mistake, earlier, previously, youre right,
    you are right, fixed
""")
NEGATIONS = frozenset("arent cannot cant didnt doesnt dont isnt never no not wasnt wont".split())


STATEMENTS_PER_REPLY = 10
PLAIN_FACT_TERMS = range(3, 13)


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    """1, less hedging, vagueness, a contradiction, files that do not exist, and failures."""
    stated = statements(reply.text)
    conflict = _conflict_with_results(facts, reply) or _conflict_with_itself(facts, stated, reply)
    Replies.of(facts).conflict = conflict
    if not stated:
        return None
    wording = 0.8 * hedged_share(stated) + 0.2 * (1 - specific_share(stated))
    failures = facts.turn.failures / max(facts.turn.calls, 3)
    return 1 - wording - 0.4 * bool(conflict) - 0.2 * len(reply.absent[:3]) - 0.4 * failures


def _conflict_with_results(facts: Facts, reply: Reply) -> str:
    """The reply speaks of a file as there, just after a call found it missing."""
    for failure in [] if facts.turn.edits else DeadEnds.of(facts).candidates:
        for path in cited_files(reply.text):
            if f"/{failure.missing.word}".endswith(f"/{path}"):
                error = quote(failure.error)
                return f"The reply cites {quote(path)}, but a call found it missing: {error}."
    return ""


def _conflict_with_itself(facts: Facts, stated: list[Sentence], reply: Reply) -> str:
    replies, changes = Replies.of(facts), facts.activity.changes
    earlier = [each for each in replies.statements if each.changes == changes]
    fresh = [
        Statement(
            text=excerpt(each.text, 100),
            terms=each.terms,
            negated=not NEGATIONS.isdisjoint(each.tokens),
            # A number among the first two words is usually that of a list's item.
            figures=list(map(signature, filter(str.isdigit, each.tokens[2:])))[:4],
            changes=changes,
        )
        for each in list(filter(_is_plain_fact, stated))[:STATEMENTS_PER_REPLY]
    ]
    replies.statements = (earlier + fresh)[-30:]
    for new, old in product(fresh, [] if has(spaced(reply.text), CORRECTIONS) else earlier):
        if _differ(new, old, facts.turn.calls > 0) and likeness(new.terms, old.terms) >= 0.9:
            replies.statements = [each for each in replies.statements if each is not old]
            return (
                f"The reply says {quote(new.text)}, with no edit since one said {quote(old.text)}."
            )
    return ""


def _differ(new: Statement, old: Statement, ran_something: bool) -> bool:
    if new.figures == old.figures:
        return new.negated != old.negated
    # A figure may well move once something has been run.
    return len(new.figures) == len(old.figures) == 1 and not ran_something


def _is_plain_fact(sentence: Sentence) -> bool:
    if sentence.hedged or sentence.text.startswith("|") or has(sentence.words, CONDITIONS):
        return False
    return len(sentence.terms) in PLAIN_FACT_TERMS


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
