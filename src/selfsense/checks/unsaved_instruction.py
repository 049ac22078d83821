"""The check `unsaved-instruction`."""

from __future__ import annotations

from selfsense.base.display import count, quote
from selfsense.facts.known import CheckState
from selfsense.facts.memory import Memory
from selfsense.facts.pins import Pins
from selfsense.model.events import Event
from selfsense.model.finding import Finding
from selfsense.readers.terms import signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts


ACTION = (
    "Write those that should outlast this session to memory in one go, "
    "and tell the person what you saved."
)


class State(CheckState):
    NAME = "unsaved-instruction"
    told: list[int] = []


def unsaved_instruction(facts: Facts, event: Event, settings: Settings) -> Finding | None:
    """What the person said should last is in no memory file.

    It speaks once about an instruction, and only if that says that it is to last. Turns without a
    memory write are only a note: most turns hold nothing worth saving.
    """
    limits = settings.states
    unsaved = [pin.text for pin in Pins.of(facts).items if pin.for_good and not pin.saved]
    compaction_nears = facts.context.used_share(settings) >= limits.fatigue_medium
    if len(unsaved) > limits.unsaved_facts or (unsaved and compaction_nears):
        return _unsaved(State.of(facts), unsaved)
    return _long_since_a_write(facts, settings)


def _unsaved(state: State, unsaved: list[str]) -> Finding:
    # While any that the model has been told of is unsaved, it has decided, and is not told again.
    if set(state.told).isdisjoint(map(signature, unsaved)):
        state.told = list(map(signature, unsaved))
    quoted = "; ".join(quote(text, 110) for text in unsaved[-3:])
    return Finding(
        key=str(state.told),
        severity="medium",
        signal=f"{count(len(unsaved), 'standing instruction')} not saved: {quoted}.",
        impact="They will be lost when this session ends.",
        action=ACTION,
    )


def _long_since_a_write(facts: Facts, settings: Settings) -> Finding | None:
    decisions = Memory.of(facts).decisions + sum(not pin.saved for pin in Pins.of(facts).items)
    turns = Memory.of(facts).requests
    if decisions <= settings.states.unsaved_facts and turns <= settings.states.memory_turns:
        return None
    counts = f"{count(turns, 'turn')} and {count(decisions, 'decision')}"
    return Finding(
        key=str(Memory.of(facts).writes),
        signal=f"{counts} since the last memory write.",
        impact="Decisions may be lost when this session ends.",
        action=ACTION,
    )
