"""Capability Boundary: how far the agent is from the edge of what it knows."""

from __future__ import annotations

from itertools import product

from selfsense.base.display import quote
from selfsense.base.masking import excerpt
from selfsense.ledger.events import Reply
from selfsense.ledger.facts import Facts
from selfsense.ledger.finding import Finding
from selfsense.parse.claims import (
    HEDGES,
    Sentence,
    cited_files,
    hedged_share,
    specific_share,
    statements,
)
from selfsense.parse.terms import likeness, signature
from selfsense.parse.text import has, joined, phrases, spaced
from selfsense.senses.fix_loop import ReportedFault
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
    # Hedging shows that the edge is near. Only what goes wrong besides takes a reply over it.
    wording = 0.3 * hedged_share(stated) + 0.1 * (1 - specific_share(stated))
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
CAUSES = phrases("""
    because, cause, causes, caused, causing, culprit, due to, reason, explanation, explains,
    at fault, to blame, issue is, problem is, failure is, error is, bug
""")
# These hedge what should be so, and not what is.
ADVICE = phrases("should, want, worth, need")
OPINIONS = phrases("i think, i believe")
ALL_GUESSES = 0.7  # share of a reply's statements


def guesswork(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    """The reply guesses at why something fails, is all guesses, or contradicts an earlier one.

    Then the agent is asked to look. Some hedging is only a note, for it is often honesty. A
    statement that changes after an edit, or that the reply itself calls a correction, is no
    contradiction. One that changes after a new result or at your request is a note.
    """
    if facts.turn.scores["cbs"] is None:
        return None
    if conflict := Replies.of(facts).conflict:
        return Finding(
            key=str(signature(conflict)),
            self_check=not facts.turn.revises and facts.turn.calls <= facts.turn.failures,
            signal=conflict,
            impact=IMPACT,
            action="Do these conflict? If so, find out which is right, and tell the person.",
        )
    return _untested_guess(facts, event, settings) or _lesser_sign(facts, event, settings)


def _untested_guess(facts: Facts, reply: Reply, settings: Settings) -> Finding | None:
    stated = statements(reply.text)
    guesses = list(filter(_is_a_guess, stated))
    is_at_the_edge = (facts.turn.scores["cbs"] or 0) < settings.senses.boundary_distance
    causes = list(filter(_gives_a_cause, guesses))
    if guesses and (failure := _seen_failure(facts)):
        signal = f"{failure}, and the last reply guessed: {_quoted([*causes, *guesses][0])}."
    elif causes and _is_fault_reported(facts):
        signal = f"A fault was reported, and the last reply guessed at why: {_quoted(causes[0])}."
    elif len(guesses) > 1 and (len(guesses) >= ALL_GUESSES * len(stated) or is_at_the_edge):
        signal = f"The last reply was mostly guesses, such as {_quoted(guesses[0])}."
    else:
        return None
    topics = Topics.of(facts).items
    return Finding(
        key=f"guess {ReportedFault.of(facts).first_turn} {topics[-1].turn if topics else 0}",
        self_check=True,
        signal=signal,
        impact="A guess that is built on may cost several turns.",
        action=(
            "Does the next step rest on that guess, still untested? If so, look for what would "
            "confirm it first, or say that you do not know and who would."
        ),
    )


def _is_a_guess(sentence: Sentence) -> bool:
    return (sentence.hedged or sentence.guessed) and not has(sentence.words, ADVICE)


def _gives_a_cause(guess: Sentence) -> bool:
    """One that opens with its hedge does so without a word for it: "Maybe the cache is stale"."""
    opening = joined(guess.tokens[:4])
    return has(guess.words, CAUSES) or (has(opening, HEDGES) and not has(opening, OPINIONS))


def _seen_failure(facts: Facts) -> str:
    ledger = facts.ledger
    if red := [run for run in ledger.runs.red() if run.turn == ledger.turn]:
        return f"{quote(red[-1].label)} failed"
    return "The last call failed" if facts.turn.failures and facts.activity.failed_in_a_row else ""


def _is_fault_reported(facts: Facts) -> bool:
    """In this prompt or the one before, and no fix has been seen to work since."""
    fault, turns = ReportedFault.of(facts), facts.turn.number
    is_recent = fault.last_turn == turns or (fault.last_turn == turns - 1 and not fault.was_fixed)
    is_cured = fault.was_fixed and facts.ledger.is_verified()
    return fault.reports > 0 and is_recent and not is_cured


def _quoted(sentence: Sentence) -> str:
    return quote(excerpt(sentence.text, 180), 180)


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
