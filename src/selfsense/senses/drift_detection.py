"""Drift Detection: the conversation's stage, and whether it repeats itself or wanders."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.masking import excerpt
from selfsense.ledger.events import Reply
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding
from selfsense.ledger.turns import Turn
from selfsense.parse.claims import statements
from selfsense.parse.terms import likeness, share, signature
from selfsense.parse.text import phrases, spaced
from selfsense.states.context_fragmentation import Topics

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
# The shape of the conversation: its stage, and whether it repeats itself or wanders.

ARC = ("Opening", "Exploration", "Convergence", "Resolution")
STALL_TURNS = 6
ASKING = phrases("how, what, why, when, which, explain, describe, tell me")
WHOLE_ANSWER = 5  # terms


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    """1, less its likeness to the two replies before, and less for each pattern."""
    turn, turns = facts.turn, facts.turns.replied()
    turn.stage = _stage(facts)
    repeated = max((likeness(turn.reply, old.reply) for old in turns[-3:-1]), default=0.0)
    costs = 0.8 * repeated**2 + 0.3 * len(patterns(turns, settings))
    return 1 - costs if len(turn.reply) >= 4 else None


def _stage(facts: Facts) -> str:
    turn = facts.turn
    if Topics.of(facts).current_is_closed() or (turn.edits and facts.ledger.is_verified()):
        return "Resolution"
    if turn.edits:
        return "Convergence"
    if turn.topic != "same" and not turn.calls:
        return "Opening"
    return "Exploration"


def patterns(turns: list[Turn], settings: Settings) -> list[str]:
    before, now = [turns[-1], *turns][-2:]
    is_lost = now.topic == "same" and now.is_under(settings.senses.goal_lost)
    novelty = [0.0, 0.0, *(turn.axes.get("novelty") or 0.0 for turn in turns)]
    stages = [(turn.stage, turn.topic) for turn in turns[-STALL_TURNS:]]
    found = {
        "tangent": is_lost and likeness(now.reply, before.reply) < 0.1,
        "degenerative": novelty[-3] > novelty[-2] > novelty[-1] < 0.4,
        "stall": stages.count(("Exploration", "same")) == STALL_TURNS,
        "regression": now.objection and ARC.index(now.stage) < ARC.index(before.stage),
    }
    return [name for name, holds in found.items() if holds]


IMPACT = "Turns go by without getting closer to an answer."
SIGNALS = {
    "tangent": "The reply left the subject, and the request had not.",
    "degenerative": "Each of the last replies added less than the one before.",
    "stall": f"{STALL_TURNS} turns of exploration with nothing settled.",
    "regression": "Work that looked finished has been reopened.",
}
ACTIONS = {
    "tangent": "Come back to what was asked.",
    "degenerative": "Offer a different approach.",
    "stall": "Sum up, and propose a decision.",
    "regression": "Find out what was missed before going on.",
}


class State(CheckState):
    NAME = "repeated-reply"
    circle_start: int = 0  # the turn in which the like replies began
    last_reply: list[int] = []  # its terms
    calls: int = 0  # that had been made by then
    sent_back: int = 0  # times in a row that a hook has got nothing but that reply again

    def note(self, reply: Reply, facts: Facts) -> None:
        words = facts.turn.reply or [signature(reply.text)]
        is_same = self.calls == facts.activity.calls and likeness(words, self.last_reply) > 0.8
        self.sent_back = self.sent_back + 1 if reply.was_sent_back and is_same else 0
        self.last_reply, self.calls = words, facts.activity.calls


def repeated_reply(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    """The replies go in a circle, or go off on a tangent.

    You are told if a Stop hook keeps sending the agent back, and it only repeats its reply. The
    agent is asked if its replies are alike while you are still asking, or if an answer has no word
    in common with your question. Like replies to "go on" are work on a list. A stall or a step back
    is only a note.
    """
    state = State.of(facts)
    state.note(event, facts)
    if state.sent_back >= settings.senses.circular_turns:
        return _held_by_a_hook(facts, state.sent_back)
    if facts.turn.scores["dd"] is None:
        return None
    turns = facts.turns.replied()
    circle = _latest_alike(turns, settings.senses.circular_similarity)
    if len(circle) >= settings.senses.circular_turns:
        return _circling(circle, state.circle_start, event)
    state.circle_start = circle[0].number
    if _answers_something_else(facts, event):
        return _tangent(facts, event)
    for name in patterns(turns, settings):
        key = str((name, facts.turn.number // STALL_TURNS))
        return Finding(key=key, signal=SIGNALS[name], impact=IMPACT, action=ACTIONS[name])
    return None


def _held_by_a_hook(facts: Facts, times: int) -> Finding:
    return Finding(
        key=f"sent back {facts.turn.number}",
        severity="medium",
        signal=(
            f"A Stop hook has sent the agent back {times} times in a row. "
            "Each time it made no call, and gave the same reply."
        ),
        impact="Each round costs a model call, and changes nothing.",
        action="Tell the person what that hook asks for, and why it has not been done.",
        to_person="That hook is not selfsense's. Interrupt the turn, or switch the hook off.",
    )


def _answers_something_else(facts: Facts, reply: Reply) -> bool:
    """A whole answer with no word of the question, and hardly any of the topic so far."""
    request, turn = facts.request, facts.turn
    is_a_question = "?" in request.goal or spaced(request.goal).startswith(ASKING)
    is_understood = request.terms and request.english and request.turn == turn.number
    if turn.calls or not (is_a_question and is_understood):
        return False
    stated = statements(reply.text)
    if len(turn.reply) < WHOLE_ANSWER or not stated or stated[0].admits:
        return False
    return not share(request.terms, turn.reply) and share(turn.reply, request.background) <= 0.1


def _tangent(facts: Facts, reply: Reply) -> Finding:
    return Finding(
        key=f"tangent {facts.request.turn}",
        self_check=True,
        signal=(
            f"The request was {quote(facts.request.goal, 140)}. "
            f"The reply began {quote(excerpt(reply.text, 140), 140)}."
        ),
        impact=IMPACT,
        action="Did that reply leave the subject? If so, say so, and answer what was asked.",
    )


def _latest_alike(turns: list[Turn], similarity: float) -> list[Turn]:
    start = len(turns) - 1
    while start and likeness(turns[start].reply, turns[start - 1].reply) > similarity:
        start -= 1
    return turns[start:]


def _circling(circle: list[Turn], start: int, reply: Reply) -> Finding:
    signal = f"The last {len(circle)} replies say nearly the same"
    finding = Finding(
        key=str(start),
        since_turn=circle[0].number,
        signal=f"{signal}.",
        impact=IMPACT,
        action="Is the question still unanswered? If so, try another way, or ask what is missing.",
    )
    if all(map(_is_asked_again, circle[1:])):
        finding.key += " asked"
        finding.self_check = True
        finding.signal = f"{signal}: {quote(excerpt(reply.text, 140), 140)}."
    return finding


def _is_asked_again(turn: Turn) -> bool:
    """A revision is meant to be like the last version, and so is the result of a fresh check."""
    return turn.asking and not turn.revises and (turn.objection or not turn.calls)
