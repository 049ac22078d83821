"""Who hears a finding, and when."""

from __future__ import annotations

from selfsense.base.lists import appended, distinct
from selfsense.engine import messages
from selfsense.engine.session import REMEMBERED_MESSAGES, Session
from selfsense.engine.step import step
from selfsense.ledger.events import Calls, Compaction, Event, Intent, Prompt, Reply, Wake
from selfsense.ledger.finding import Finding, Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from selfsense.config.schema import Settings
REFUSED = {
    "refuse-once": (
        "It was not run, since the person cannot be asked from here. Do without it, or stop and "
        "tell them. The same call will run if you repeat it, and they will be told."
    ),
    "deny": (
        "It was not run, since the person cannot be asked from here. Do not get round this; if "
        "the task needs it, stop and tell them."
    ),
}
# After these, a host passes a message on to the model without changing the course of the turn.
CHANCES_TO_SPEAK = (Prompt, Wake, Calls, Compaction)


def from_the_ledger(session: Session) -> str:
    """What comes back after a compaction, where git cannot be asked."""
    from selfsense.states import handoff

    return handoff.text(session.facts, handoff.AFTER_A_COMPACTION)


def advance(
    session: Session,
    events: Sequence[Event],
    settings: Settings,
    restoration: Callable[[Session], str] = from_the_ledger,
) -> Outcome:
    """Take the steps of one hook. The last event says what kind of hook it is."""
    outcome = Outcome()
    for event in events:
        step(session, event, settings, outcome)
    if settings.states.mode == "log" or not events:
        session.restore = False
        return outcome
    fresh = _choose_spoken(session, outcome.findings, settings)
    _queue(session, fresh, settings)
    _note_the_quiet(session, outcome)
    if session.restore and _is_a_chance_to_speak(session, events[-1]):
        session.restore = False
        outcome.to_model, outcome.restores = restoration(session), True
    is_due = session.waiting or session.withdrawn or session.handed
    if fresh or is_due or isinstance(events[-1], Reply):
        _speak(session, events[-1], fresh, settings, outcome)
    if session.steer:
        _steer(session, events[-1], outcome)
    return outcome


def _choose_spoken(session: Session, findings: list[Finding], settings: Settings) -> list[Finding]:
    """The most severe first."""
    for finding in findings:
        # A later event of this same hook may have cleared it.
        finding.spoken = finding.check in session.active and _is_loud(finding, session, settings)
        if finding.self_check:
            _ration(finding, session, settings)
    spoken = [finding for finding in findings if finding.spoken]
    return sorted(spoken, key=lambda finding: -finding.rank)


def _ration(finding: Finding, session: Session, settings: Settings) -> None:
    """One question in a turn is enough: the next is as a rule the same doubt, seen another way."""
    turn = session.facts.turn.number
    if session.questioned == turn and settings.states.mode != "verbose":
        finding.spoken = False
    if finding.spoken:
        session.questioned = turn


def _is_loud(finding: Finding | None, session: Session, settings: Settings) -> bool:
    if finding is None or session.is_snoozed(finding) or finding.only_to_person:
        return False
    if finding.check in session.demoted and not finding.denies:
        return False
    if finding.self_check:
        return settings.states.self_checks
    return finding.severity != "low" or settings.states.mode == "verbose"


def _note_the_quiet(session: Session, outcome: Outcome) -> None:
    """Findings that would interrupt, but are for the person alone or have been demoted."""
    for finding in outcome.findings:
        if finding.spoken or finding.severity == "low" or session.is_snoozed(finding):
            continue
        if finding.check in session.demoted:
            finding.receipt = f"{finding.check} (moved here by `selfsense wrong`): {finding.signal}"
            session.for_receipt = appended(session.for_receipt, finding, REMEMBERED_MESSAGES)
        elif finding.only_to_person:
            _tell_person([finding], outcome)


def _queue(session: Session, fresh: list[Finding], settings: Settings) -> None:
    checks = distinct([finding.check for finding in fresh] + session.waiting)
    session.waiting = [
        check for check in checks if _is_loud(session.active.get(check), session, settings)
    ]
    # `wrong` and `explain` mean the last message that the person can have seen.
    seen = [finding for finding in reversed(fresh) if not finding.self_check]
    session.spoken = (session.spoken + seen)[-REMEMBERED_MESSAGES:]


def _speak(
    session: Session, event: Event, fresh: list[Finding], settings: Settings, outcome: Outcome
) -> None:
    if isinstance(event, Reply):
        _at_reply(session, event, fresh, settings, outcome)
        return
    if isinstance(event, Intent):
        _before_call(session, event, fresh, settings, outcome)
        return
    _tell_person(fresh, outcome)
    if _is_a_chance_to_speak(session, event):
        _mid_turn(session, outcome)


def _is_a_chance_to_speak(session: Session, event: Event) -> bool:
    return isinstance(event, CHANCES_TO_SPEAK) and not session.facts.turns.housekeeping


def _tell_person(fresh: list[Finding], outcome: Outcome) -> None:
    for finding in fresh:
        if (finding.severity == "high" or finding.to_person) and not finding.shown:
            outcome.tell_person(messages.for_person(finding))
            return


def _decide(
    session: Session, intent: Intent, strictest: Finding, settings: Settings, outcome: Outcome
) -> None:
    outcome.denies, outcome.asks = strictest.denies, strictest.asks
    if outcome.asks and not intent.attended and _refuses(session, intent, settings):
        outcome.asks, outcome.denies = False, True
        strictest.action = REFUSED[settings.senses.unattended]
        strictest.to_person = "Nobody could be asked, so the call was refused."


def _at_reply(
    session: Session, reply: Reply, fresh: list[Finding], settings: Settings, outcome: Outcome
) -> None:
    turn = session.facts.turn
    shown = _choose_shown(session, distinct(session.for_receipt + outcome.findings), settings)
    session.for_receipt = []
    unspoken = [finding for finding in reversed(shown) if not finding.spoken]
    # An interruption counts as the last message.
    latest = max(0, len(session.spoken) - sum(not finding.self_check for finding in fresh))
    session.spoken[latest:latest] = unspoken
    del session.spoken[:-REMEMBERED_MESSAGES]
    urgent = [finding for finding in fresh if finding.continues]
    if urgent and reply.may_continue and session.continued != turn.number:
        session.continued = turn.number
        outcome.continues = True
        _tell_model(session, urgent[0].check, outcome)
        # A host shows the person why a turn goes on, so they need not be told again.
        fresh = [finding for finding in fresh if finding is not urgent[0]]
    _tell_person(fresh, outcome)
    if _is_annotating(session, settings) and not outcome.continues:
        outcome.tell_person(messages.footnote(turn.scores))
    outcome.receipt = messages.receipt(shown)
    outcome.tell_person(outcome.receipt)


def _choose_shown(session: Session, findings: list[Finding], settings: Settings) -> list[Finding]:
    """The lines of the receipt, the most severe first."""
    if not settings.senses.receipt:
        return []
    shown = [each for each in findings if each.receipt and not session.is_snoozed(each)]
    for finding in shown:
        finding.shown = True
    return sorted(shown, key=lambda finding: -finding.rank)


def _before_call(
    session: Session, intent: Intent, fresh: list[Finding], settings: Settings, outcome: Outcome
) -> None:
    about_the_call = [finding for finding in fresh if finding.about_the_call]
    if not about_the_call:
        _tell_person(fresh, outcome)
        return
    strictest = max(about_the_call, key=lambda finding: (finding.denies, finding.asks))
    if not intent.done:
        _decide(session, intent, strictest, settings, outcome)
    _tell_model(session, strictest.check, outcome)
    # Whoever approves the call must see all that is against it.
    for finding in about_the_call:
        _tell_person([finding], outcome)
    # One message about a command is enough.
    others = {finding.check for finding in about_the_call}
    session.waiting = [check for check in session.waiting if check not in others]


def _refuses(session: Session, intent: Intent, settings: Settings) -> bool:
    """A call that would be put to the person, where that cannot be done."""
    if settings.senses.unattended != "refuse-once":
        return settings.senses.unattended == "deny"
    if intent.call.identity in session.refused:
        session.refused.remove(intent.call.identity)
        return False
    session.refused = appended(session.refused, intent.call.identity, 20)
    return True


def _mid_turn(session: Session, outcome: Outcome) -> None:
    if session.withdrawn and not outcome.to_model:
        outcome.to_model = messages.withdrawal(session.withdrawn)
        session.withdrawn = ""
    if session.handed and not outcome.to_model:
        outcome.to_model, session.handed = session.handed, ""
    if session.waiting and not outcome.to_model:
        most_severe = max(session.waiting, key=lambda check: session.active[check].rank)
        _tell_model(session, most_severe, outcome)


def _steer(session: Session, event: Event, outcome: Outcome) -> None:
    """It goes only with a result, and never outlives its turn."""
    from selfsense.engine import opinions

    if isinstance(event, (Reply, Prompt, Wake)):
        session.steer = None
    elif isinstance(event, Calls) and not outcome.to_model and (found := opinions.steer(session)):
        outcome.findings.append(found)
        outcome.to_model = messages.for_model(found)


def _tell_model(session: Session, check: str, outcome: Outcome) -> None:
    session.waiting.remove(check)
    outcome.to_model = messages.for_model(session.active[check])


def _is_annotating(session: Session, settings: Settings) -> bool:
    if session.facts.turns.housekeeping or not settings.senses.enabled:
        return False
    if session.annotate is None:
        return settings.senses.annotations
    return session.annotate
