"""The agent works on what nobody asked for.

A long run of calls is only `low`: that is how work gets done. It speaks when the edits themselves have left the
request, the plan and the to-do list, or land where a pinned instruction forbids.
"""

from __future__ import annotations

from selfsense.engine.events import Calls
from selfsense.engine.rules import report
from selfsense.text.display import quote
from selfsense.text.terms import share, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Event
    from selfsense.engine.records import Pin, Report
    from selfsense.engine.session import Session

IMPACT = "The person may get work that they did not ask for."
ACTION = "Restate the request and compare it with these edits. If they are needed, go on; if not, ask which to pursue."


def check(session: Session, event: Event, settings: Settings) -> Report | None:
    edited = (
        [path for call in event.calls if call["status"] == "ok" for path in call["edited"]]
        if isinstance(event, Calls)
        else []
    )
    for path in edited:
        if pin := next((pin for pin in session.pins if _forbids(pin, path, session)), None):
            return report(
                f"pin {pin['turn']} {pin['fenced']}",
                "medium",
                f"You edited {quote(path)}, but the person said {quote(pin['text'], 160)}.",
                "The edit goes against a standing instruction.",
                "Undo the edit, or ask the person whether the instruction still holds.",
            )
    if session.calls_since_prompt <= settings.states.drift_calls:
        return None
    turn, run = session.turn["number"], f"{session.calls_since_prompt} tool calls since the person spoke"
    if len(session.strays) >= settings.states.drift_files and session.english and session.goal:
        files = ", ".join(quote(path, 60) for path in session.strays[-3:])
        signal = f"{run}, and the latest edits ({files}) have no link to the request {quote(session.goal, 140)}."
        return report(turn, "medium", signal, IMPACT, ACTION)
    return report(turn, "low", f"{run}.", IMPACT, ACTION)


def _forbids(pin: Pin, path: str, session: Session) -> bool:
    place = f"/{path.lower()}/"
    for name in pin["fenced"]:
        inside = f"/{name}/" in place or f"/{name}." in place or (name[0] == "." and place.endswith(f"{name}/"))
        asked_since = pin["turn"] < session.turn["number"] and share(terms(name), session.request) == 1
        if inside and not asked_since:
            return True
    return False
