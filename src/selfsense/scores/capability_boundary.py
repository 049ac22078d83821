"""How far the agent is from the edge of what it knows: hedging, vagueness and contradiction."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.secrets.masking import excerpt
from selfsense.facts.dead_ends import DeadEnds
from selfsense.readers.languages.english import reply_words
from selfsense.readers.paths import file_name
from selfsense.readers.prose.citations import cited_files
from selfsense.readers.prose.reply import hedged_share, specific_share, statements
from selfsense.readers.prose.words import has, phrases, spaced
from selfsense.readers.terms import likeness, signature
from selfsense.scores.replies import Replies, Statement

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.model.events import Reply
    from selfsense.readers.prose.reply import Sentence

CONDITIONS = phrases(reply_words.CONDITIONS)
CORRECTIONS = phrases(reply_words.CORRECTIONS)
NEGATIONS = frozenset(reply_words.NEGATIONS.split())

# What each of these takes off the score, at most.
HEDGING_COST = 0.8
VAGUENESS_COST = 0.2
CONFLICT_COST = 0.4
FAILURE_COST = 0.4
COST_PER_ABSENT_FILE = 0.2
MOST_ABSENT_FILES = 3
FEWEST_CALLS = 3  # one failure in one call is not a turn of nothing but failures

MOST_STATEMENTS = 30
STATEMENTS_PER_REPLY = 10
LONGEST_STATEMENT = 100
PLAIN_FACT_TERMS = range(3, 13)
SAME_STATEMENT = 0.9
MOST_FIGURES = 4


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    stated = statements(reply.text)
    conflict = _conflict_with_results(facts, reply) or _conflict_with_itself(facts, stated, reply)
    Replies.of(facts).conflict = conflict
    if not stated:
        return None
    return (
        1.0
        - HEDGING_COST * hedged_share(stated)
        - VAGUENESS_COST * (1 - specific_share(stated))
        - (CONFLICT_COST if conflict else 0)
        - COST_PER_ABSENT_FILE * min(len(reply.absent), MOST_ABSENT_FILES)
        - FAILURE_COST * facts.turn.failures / max(facts.turn.calls, FEWEST_CALLS)
    )


def _conflict_with_results(facts: Facts, reply: Reply) -> str:
    """The reply speaks of a file as there, just after a call found it missing."""
    if facts.turn.edits:
        return ""
    for failure in DeadEnds.of(facts).candidates:
        if failure.missing.kind != "path":
            continue
        for path in cited_files(reply.text):
            is_that_file = f"/{failure.missing.word}".endswith(f"/{path}")
            if is_that_file and file_name(path) not in facts.activity.touched:
                error = quote(failure.error)
                return f"The reply cites {quote(path)}, but a call found it missing: {error}."
    return ""


def _conflict_with_itself(facts: Facts, stated: list[Sentence], reply: Reply) -> str:
    changes = facts.activity.changes
    plain = list(filter(_is_plain_fact, stated))[:STATEMENTS_PER_REPLY]
    fresh = [_statement(sentence, changes) for sentence in plain]
    earlier = [each for each in Replies.of(facts).statements if each.changes == changes]
    kept = (earlier + fresh)[-MOST_STATEMENTS:]
    Replies.of(facts).statements = kept
    reversal = _first_reversal(fresh, earlier, ran_something=facts.turn.calls > 0)
    if reversal is None or has(spaced(reply.text), CORRECTIONS):
        return ""
    new, old = reversal
    Replies.of(facts).statements = [each for each in kept if each is not old]
    return f"The reply says {quote(new.text)}, with no edit since one said {quote(old.text)}."


def _first_reversal(
    fresh: list[Statement], earlier: list[Statement], ran_something: bool
) -> tuple[Statement, Statement] | None:
    for new in fresh:
        for old in earlier:
            if (
                _differ(new, old, ran_something)
                and likeness(new.terms, old.terms) >= SAME_STATEMENT
            ):
                return new, old
    return None


def _differ(new: Statement, old: Statement, ran_something: bool) -> bool:
    if new.figures == old.figures:
        return new.negated != old.negated
    # A figure may well move once something has been run.
    return len(new.figures) == len(old.figures) == 1 and not ran_something


def _is_plain_fact(sentence: Sentence) -> bool:
    if sentence.hedged or sentence.text.startswith("|") or has(sentence.words, CONDITIONS):
        return False
    return len(sentence.terms) in PLAIN_FACT_TERMS


def _statement(sentence: Sentence, changes: int) -> Statement:
    # A number among the first two words is usually that of a list's item.
    figures = list(filter(str.isdigit, sentence.tokens[2:]))[:MOST_FIGURES]
    return Statement(
        text=excerpt(sentence.text, LONGEST_STATEMENT),
        terms=sentence.terms,
        negated=not NEGATIONS.isdisjoint(sentence.tokens),
        figures=list(map(signature, figures)),
        changes=changes,
    )
