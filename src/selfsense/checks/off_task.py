"""The check `off-task`."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.model.events import Event
from selfsense.model.finding import Finding
from selfsense.scores.work import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts


def off_task(facts: Facts, event: Event, settings: Settings) -> Finding | None:
    """The agent works on what nobody asked for.

    It notes a long run of calls, and edits that have left the request, the plan and the to-do list.
    It never interrupts: it goes by vocabulary, which is wrong more often than right.
    """
    calls = facts.activity.calls_since_prompt
    if calls <= settings.states.drift_calls:
        return None
    long_run = f"{calls} tool calls since the last prompt"
    finding = Finding(
        key=str(facts.turn.number),
        signal=f"{long_run}.",
        impact="It may be work that nobody asked for.",
        action=(
            "Restate the request and compare it with these edits. "
            "If they are needed, go on; if not, ask which to pursue."
        ),
    )
    unrelated = Work.of(facts).unrelated_edits
    request = facts.request
    if len(unrelated) >= settings.states.drift_files and request.english and request.goal:
        files = ", ".join(quote(path, 60) for path in unrelated[-3:])
        finding.key += " unrelated"
        finding.signal = (
            f"{long_run}, and the latest edits ({files}) have no link to "
            f"the request {quote(request.goal, 140)}."
        )
    return finding
