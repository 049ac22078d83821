"""Context Fatigue: the context is filling up."""

from __future__ import annotations

from selfsense.base.lists import pairwise
from selfsense.ledger.events import Event
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
GROWING_TURNS = 4
NOTABLE_GROWTH = 5000  # tokens in the last of those turns
IMPACT = "Early details may be dropped when the history is next summarised."
ACTION = (
    "Save the key decisions, constraints and open to-dos to memory or a notes file, "
    "then carry on at your usual pace. If the person wants a new session, "
    "`/selfsense handoff` takes the work along."
)


class State(CheckState):
    NAME = "context"
    filling: int = -1  # the one that the model was last told of
    severity: str = ""


def context(facts: Facts, event: Event, settings: Settings) -> Finding | None:
    """The context is filling up.

    The model is asked, once for a filling, to save its decisions and carry on. It gets no figures,
    because a countdown makes it cut corners.
    """
    limits = settings.states
    used = facts.context.used_share(settings)
    if used >= min(limits.fatigue_low, limits.fatigue_medium, limits.fatigue_high):
        return _filling(facts, used, settings)
    if not _turns_keep_growing(facts):
        return None
    return Finding(
        key=f"growth {facts.context.compactions}",
        signal="Each of the last turns used more tokens than the one before.",
        impact=IMPACT,
        action=ACTION,
    )


def _filling(facts: Facts, used: float, settings: Settings) -> Finding:
    context = facts.context
    finding = Finding(
        key=str((context.compactions, 0)),  # as release 0.1.0 stored it
        signal=context.describe(settings),
        impact=IMPACT,
        action=ACTION,
        to_model="This conversation is growing long.",
    )
    if used < min(settings.states.fatigue_medium, settings.states.fatigue_high):
        return finding
    finding.severity = "high" if used >= settings.states.fatigue_high else "medium"
    finding.to_model = "This conversation has grown long."
    finding.to_person = "Consider /compact, or `/selfsense handoff` and a new session."
    state = State.of(facts)
    if state.filling != context.compactions:
        state.filling = context.compactions
        state.severity = finding.severity
    finding.only_to_person = finding.severity != state.severity
    if context.is_assumed(settings):
        finding.to_person += " If the window is larger, set context_window in HARNESS.md."
    return finding


def _turns_keep_growing(facts: Facts) -> bool:
    turns = [*facts.turns.earlier[-GROWING_TURNS:], facts.turn]
    spent = [after.tokens - before.tokens for before, after in pairwise(turns)]
    if len(spent) < GROWING_TURNS or spent[-1] < NOTABLE_GROWTH:
        return False
    return all(less < more for less, more in pairwise([0, *spent]))
