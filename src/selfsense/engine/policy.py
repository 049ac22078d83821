"""Who hears a finding, and when."""

from __future__ import annotations

from selfsense.engine.events import Calls, Compaction, Intent, Prompt, Reply, Wake
from selfsense.engine.rules import RANK
from selfsense.engine.step import step

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from selfsense.config.schema import Settings
    from selfsense.engine.events import Event
    from selfsense.engine.records import Finding
    from selfsense.engine.session import Session

CLAIMS = "senses.confidence_topography"
ACTIONS = "senses.critical_action"


class Outcome:
    """What one hook found and has to say."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.to_model = self.to_person = ""
        self.asks = False  # the person should approve the command first
        self.restores = False  # `to_model` is what was kept through a compaction
        self.is_echo = False  # another installation has handled this payload
        self.continues = False  # the turn goes on, with `to_model` as the reason


def advance(session: Session, events: Sequence[Event], settings: Settings) -> Outcome:
    """Take the steps of one hook. The last event says what kind of hook it is."""
    outcome = Outcome()
    for event in events:
        outcome.findings += step(session, event, settings)
    if settings.states.mode == "log" or not events:
        session.restore = False
        return outcome
    for finding in outcome.findings:
        loud = finding["severity"] != "low" or settings.states.mode == "verbose"
        overtaken = finding["source"] not in session.active  # by a later event of this same hook
        finding["spoken"] = loud and not overtaken and finding["rule"] not in session.snoozed
    fresh = sorted((f for f in outcome.findings if f["spoken"]), key=lambda f: -RANK[f["severity"]])
    waiting = dict.fromkeys([finding["source"] for finding in fresh] + session.waiting)
    session.waiting = [source for source in waiting if _still_worth_saying(session, source, settings)]
    session.spoken = [*session.spoken, *reversed(fresh)][-8:]
    if fresh or session.waiting or session.restore or isinstance(events[-1], Reply):
        _speak(session, events[-1], fresh, settings, outcome)
    return outcome


def _still_worth_saying(session: Session, source: str, settings: Settings) -> bool:
    finding = session.active.get(source)
    if finding is None or finding["rule"] in session.snoozed:
        return False
    return finding["severity"] != "low" or settings.states.mode == "verbose"


def _speak(session: Session, event: Event, fresh: list[Finding], settings: Settings, outcome: Outcome) -> None:
    from selfsense.engine import messages

    notes = [messages.for_person(f) for f in fresh if f["severity"] == "high" or f["to_person"]][:1]
    sources = {finding["source"]: finding["severity"] for finding in fresh}
    chosen = ""
    if isinstance(event, Reply):
        if sources.get(CLAIMS) == "high" and event.may_continue and session.continued != session.turn["number"]:
            chosen, session.continued, outcome.continues = CLAIMS, session.turn["number"], True
        elif not session.aside and settings.senses.enabled and annotating(session, settings):
            notes.append(messages.footnote(session.turn["scores"]))
    elif isinstance(event, Intent):
        chosen = ACTIONS if ACTIONS in sources else ""
        outcome.asks = bool(chosen) and not event.done and settings.senses.critical_action == "ask"
    elif isinstance(event, (Prompt, Wake, Calls, Compaction)) and not session.aside:
        if session.restore:
            outcome.to_model, outcome.restores, session.restore = messages.after_compaction(session), True, False
        if session.waiting and not outcome.to_model:
            chosen = max(session.waiting, key=lambda source: RANK[session.active[source]["severity"]])
    if chosen:
        session.waiting.remove(chosen)
        outcome.to_model = messages.for_model(session.active[chosen])
    outcome.to_person = "\n".join(notes)


def annotating(session: Session, settings: Settings) -> bool:
    return settings.senses.annotations if session.annotate is None else session.annotate
