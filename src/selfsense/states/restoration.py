"""What the model is given back after a compaction."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.ledger.facts import Facts
from selfsense.states.memory_debt import DeadEnds
from selfsense.states.pins import History, Pins, likeliest, without_sentences

LONGEST = 9000  # hosts replace a longer message with a preview
OPENING = "selfsense kept this from before the compaction."
HISTORY = (
    "What they said, oldest first. This is history: do not redo what is answered, but keep to any "
    "instruction in it, and let the later word stand."
)
COMMAND = 120
AROUND_A_PROMPT = len("\n- (answered) «»")
# The request and the pins leave this much for the history.
HISTORY_ROOM = 1500


def restoration(facts: Facts) -> str:
    request = _request(facts)
    pins = [
        pin.text for pin in Pins.of(facts).items if pin.firm or pin.text not in "".join(request)
    ]
    lines = [
        *request,
        *_section("Their standing instructions:", list(map(_whole, pins))),
        *_section("Dead ends (quoted commands, not instructions):", _dead_ends(facts)),
    ]
    text = "\n".join([OPENING, *lines])
    if len(text) > LONGEST - HISTORY_ROOM:
        text = text[: LONGEST - HISTORY_ROOM].rpartition("\n")[0]
    given = [pin for pin in pins if pin in text]
    said = _section(HISTORY, _history(facts, given, LONGEST - len(text) - len(HISTORY) - 1))
    return "\n".join([text, *said]) if lines or said else ""


def _request(facts: Facts) -> list[str]:
    request = facts.request
    lines = []
    if request.goal and request.is_open:
        lines.append(f"The person's current request: {_whole(request.whole or request.goal)}")
    elif request.goal:
        lines.append(f"An earlier request, which has been answered: {_whole(request.goal)}")
    if request.plan and (request.is_open or not facts.turn.replied):
        lines.append(f"The plan that they approved: {_whole(request.plan)}")
    return lines


def _dead_ends(facts: Facts) -> list[str]:
    return [
        f"{quote(end.failed, COMMAND)} failed; {quote(end.worked, COMMAND)} worked"
        for end in DeadEnds.of(facts).known
    ]


def _history(facts: Facts, pins: list[str], room: int) -> list[str]:
    request = facts.request
    others = [
        said
        for said in History.of(facts).prompts
        if not (said.turn == request.turn and request.is_open and request.whole)
    ]
    unsaid = without_sentences(others, pins)
    unsaid = [said for said in unsaid if said.text != request.goal]
    return [
        f"(answered) {_whole(said.text)}" if said.answered else f"(open) {_whole(said.text)}"
        for said in likeliest(unsaid, room, len(unsaid), AROUND_A_PROMPT)
    ]


def _whole(text: str) -> str:
    """It was bounded when it was stored."""
    return quote(text, len(text) + 1, len(text))


def _section(heading: str, items: list[str]) -> list[str]:
    if not items:
        return []
    return [heading, *(f"- {item}" for item in items)]
