"""Goal Proximity: how close a turn is to what was asked, by its actions as well as its words."""

from __future__ import annotations

from selfsense.base.display import count, quote, unquoted
from selfsense.base.lists import distinct
from selfsense.base.masking import excerpt
from selfsense.ledger.events import Reply
from selfsense.ledger.facts import Facts
from selfsense.ledger.finding import Finding
from selfsense.parse.claims import admits_unfinished, says_complete, says_done, statements
from selfsense.parse.paths import file_name
from selfsense.parse.terms import share
from selfsense.parse.text import holds, spaced
from selfsense.states.attention_drift import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
# How close a turn is to what the person asked, by its actions as well as its words.


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    """Work that is plainly on goal shares a third of its terms with the request, and gets 0.6."""
    request, work = facts.request, Work.of(facts)
    done = distinct(facts.turn.reply + work.narration + work.calls)
    if len(done) < 2 or len(request.terms + request.background) < 2:
        return None
    if not facts.turn.edits and any(each.admits for each in statements(reply.text)[:1]):
        return None  # "I am not sure" answers a question, in none of its words
    overlap = max(share(request.terms, done), share(done[:100], request.background + request.terms))
    only_echoes = not work.calls and share(done, request.terms) > 0.8
    closeness = 0.5 if only_echoes else min(1.8 * overlap, 0.4 + 0.6 * overlap)
    # Code is named in English, and "do the second one" names nothing: no overlap is no evidence.
    is_unknown = closeness < settings.senses.goal_low and (
        not request.english or request.follows_on
    )
    return None if is_unknown else closeness


IMPACT = "The work may not be what was asked for."


def off_goal(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    """Neither the calls nor the reply match the request.

    A goal that you changed is no drift: each turn is held to its own request, with the topic so far
    behind it. If several files, or two turns of edits, have nothing to do with it, the agent is
    asked whether it built the wrong thing. That goes by vocabulary, so you are not told.
    """
    turn, request = facts.turn, facts.request
    if not turn.is_under(settings.senses.goal_low):
        return None
    finding = Finding(
        key=str(turn.number),
        signal=f"Goal proximity is {turn.scores['gpr']:.2f}.",
        impact=IMPACT,
        action="Was that other work than was asked for? If so, say so, and return to the request.",
    )
    if _has_built_something_else(facts, settings):
        files = ", ".join(quote(path, 60) for path in Work.of(facts).unrelated_edits[-3:])
        finding.key = f"lost {request.turn}"
        finding.self_check = True
        finding.signal = f"The request was {quote(request.goal, 140)}. The work was on {files}."
    return finding


def _has_built_something_else(facts: Facts, settings: Settings) -> bool:
    """In several files, or for a second turn. A terse reply does not say what was built."""
    turn, unrelated = facts.turn, Work.of(facts).unrelated_edits
    last_two = facts.turns.replied()[-2:]
    lost = [each for each in last_two if each.edits and each.is_under(settings.senses.goal_lost)]
    if turn not in lost or not unrelated or len(turn.reply) < 3 or not facts.request.goal:
        return False
    is_second = len(lost) == 2 and turn.topic == "same" and not turn.objection
    return is_second or len(unrelated) >= settings.states.drift_files


NOT_NEEDED = "already|no changes?|not|didnt|unchanged|left|skipped"
FEWEST_TODOS = 2  # the last one is often done and just not ticked


def unfinished(facts: Facts, event: Reply, settings: Settings) -> list[Finding]:
    """The reply calls the work complete, with a new stub, open to-dos, or listed files unopened.

    This goes into the receipt. It leaves alone a placeholder that the person asked for, and a reply
    that says what remains.
    """
    unopened = _unopened(facts, event.text)
    left = _stubs(facts) + _todos(facts) + unopened
    if not left or admits_unfinished(event.text):
        return []
    stated = statements(event.text)
    sentence = says_done(stated, event.text) if unopened else says_complete(stated)
    if not sentence:
        return []
    said = quote(excerpt(sentence, 100))
    return [
        Finding(
            key=fact,
            signal=f"The reply says {said}, but {fact}.",
            impact="Unfinished work may be taken for finished.",
            action="Finish it, or say what remains.",
            receipt=unquoted(fact),
        )
        for fact in left
    ]


def _unopened(facts: Facts, reply: str) -> list[str]:
    """A command may have reached them without naming them, unless git shows that none did."""
    request, ledger = facts.request, facts.ledger
    is_known = ledger.is_watched or ledger.last_unnamed_write <= ledger.turn_began
    if not request.files or not request.is_list_begun or not is_known or ledger.is_changed_unseen():
        return []
    if any(file_name(path) in reply for path in request.files) and holds(NOT_NEEDED, spaced(reply)):
        return []
    named = ", ".join(quote(path) for path in request.files[:3])
    return [f"no call opened or changed {named}, which the request lists"]


def _stubs(facts: Facts) -> list[str]:
    if facts.permissions.covers("stub", facts.turn.number):
        return []
    return [
        f"{quote(path, 200)} has {count(number, 'new stub')}"
        for path, number in facts.ledger.stubs.items()
    ]


def _todos(facts: Facts) -> list[str]:
    todos = list(facts.todos.open.values())
    if len(todos) < FEWEST_TODOS or facts.todos.turn != facts.turn.number:
        return []
    return [f"{len(todos)} to-dos are still open, such as {quote(todos[0], 60)}"]
