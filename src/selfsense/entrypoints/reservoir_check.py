"""The reservoir's hook. It speaks to the person, never to the model, and never blocks."""

from __future__ import annotations

from selfsense.config.load import load
from selfsense.model.outcome import Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.hosts.hook import Hook


def advise(hook: Hook) -> Outcome:
    if hook.attended is False or hook.agent:
        return Outcome()
    settings, _ = load(hook.project)
    if not settings or not settings.reservoir.enabled:
        return Outcome()
    from selfsense.reservoir import once

    return Outcome(to_person=once.advisory(hook.session, hook.project, settings.reservoir))
