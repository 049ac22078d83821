"""The reservoir's hook. It speaks to the person, never to the model, and never blocks."""

from __future__ import annotations

from selfsense.base.repository import repository_root
from selfsense.config.settings import load
from selfsense.ledger.events import Answer, Calls, End, Event, Prompt, Reply, Start, Wake
from selfsense.ledger.finding import Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.firing import Hook


def advise(hook: Hook) -> Outcome:
    if hook.attended is False or hook.agent:
        return Outcome()
    settings, _ = load(hook.project)
    if not settings.reservoir.enabled:
        return Outcome()
    from selfsense.reservoir import once

    return Outcome(to_person=once.advisory(hook.session, hook.project, settings.reservoir))


def note_turn(hook: Hook, events: list[Event], window_hours: float) -> None:
    """Tell the reservoir when the person spoke and when the agent worked, and nothing else."""
    from selfsense.reservoir import turns

    has_ended = not hook.agent and any(isinstance(event, (Reply, End)) for event in events)
    if hook.attended is False and events and (root := repository_root(hook.project)):
        turns.run_goes_on(
            hook.session,
            root,
            window_hours,
            isinstance(events[-1], (Start, Prompt, Wake)),
            has_ended,
        )
    elif _person_spoke(hook, events):
        if root := repository_root(hook.project):
            turns.begin(hook.session, root, window_hours)
    elif any(map(_may_have_committed, events)):
        turns.resume(hook.session, window_hours)
    if has_ended:
        turns.finish(hook.session, window_hours)


def _person_spoke(hook: Hook, events: list[Event]) -> bool:
    if hook.attended is False or hook.agent:
        return False
    return any(isinstance(event, (Prompt, Answer)) for event in events)


def _may_have_committed(event: Event) -> bool:
    return isinstance(event, Calls) and any(call.kind == "shell" for call in event.calls)
