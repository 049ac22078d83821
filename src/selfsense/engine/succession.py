"""Which session follows which: leaving a handoff, and who gets it.

A handoff is made from its session's snapshot when it is given, so it is never out of date.
Markers beside a snapshot say in which checkout it worked, and that it was left for the next.
"""

from __future__ import annotations

import os
import time

from selfsense.base import files
from selfsense.base.display import age, clip, count, quote
from selfsense.base.processes import is_running
from selfsense.base.system import HOUR
from selfsense.engine import snapshots
from selfsense.engine.catalog import LEFT, WORKED, marker_of, sessions_marked
from selfsense.engine.session import Session
from selfsense.ledger.events import End, Event, Prompt, Start
from selfsense.ledger.finding import Outcome
from selfsense.ledger.turns import Request
from selfsense.rules.rule import HouseRules
from selfsense.states import handoff
from selfsense.states.attention_drift import Work
from selfsense.states.context_fragmentation import Topics
from selfsense.states.memory_debt import DeadEnds
from selfsense.states.pins import History, Pin, Pins, Said
from selfsense.workspace import progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.engine.firing import Hook

VERSION = 1
TO_CHOOSE = "To take one up: `/selfsense handoff --session ID`, and then a new session."


def handoff_of(session: Session, opening: str = "") -> str:
    """As git has it at this moment."""
    work = progress.Work(
        session=session.id,
        project=session.project,
        folder=session.cursor.get("folder") or session.project,
        changed=list(session.facts.ledger.changes.files),
        began=session.started,
        looked=session.cursor.get("looks", {}).get("looked") or session.updated,
    )
    opening = opening or (
        f"selfsense: the handoff of a {session.host} session, last active {_ago(session)}. "
        "Take up its open work only if the person wants that."
    )
    return handoff.text(session.facts, opening, progress.of(work, snapshots.views_folder()))


def leave(session: Session) -> None:
    """For the next session in its checkout, in place of any that was left before."""
    for other in sessions_marked(LEFT, session.project):
        files.remove(marker_of(other, LEFT))
    files.replace(marker_of(session, LEFT), files.to_json({"version": VERSION}))


def follow(events: list[Event], hook: Hook, session: Session, is_automatic: bool) -> Outcome:
    """For a session in which nothing has been asked yet. Its outcome is empty, as a rule."""
    last = events[-1]
    if session.follows:
        _leave_again(last, session)
        return Outcome()
    is_new = isinstance(last, Prompt) if hook.opens_session is None else hook.opens_session
    if earlier := _claim_what_was_left(hook, session) if is_new else None:
        return _take_over(session, earlier)
    if not is_automatic or not (is_new or _says_to_carry_on(last)):
        return Outcome()
    if _says_to_carry_on(last):
        return _carry_on(hook, session)
    return Outcome(to_person=_left_open(hook, session) if isinstance(last, Start) else "")


def _says_to_carry_on(event: Event) -> bool:
    if not isinstance(event, Prompt) or event.command:
        return False
    from selfsense.parse.prompt import PromptReading

    return PromptReading(event.text).carries_on


def _leave_again(event: Event, session: Session) -> None:
    """A session that is closed without a prompt has not used it up."""
    if isinstance(event, End) and not sessions_marked(LEFT, session.project):
        leave(Session(id=session.follows, project=session.project))


def _claim_what_was_left(hook: Hook, session: Session) -> Session | None:
    for other in sessions_marked(LEFT, session.project):
        if other.id != session.id and (other.host != hook.host or _is_theirs(other, hook)):
            try:
                os.unlink(marker_of(other, LEFT))
            except FileNotFoundError:
                return None  # a session that opened at the same moment has it
            return other
    return None


def _is_theirs(other: Session, hook: Hook) -> bool:
    """A chat's earlier conversations are filed under its own id."""
    return not hook.serves_many or other.id.endswith(f"-{hook.session}")


def _carry_on(hook: Hook, session: Session) -> Outcome:
    if left := _claim_what_was_left(hook, session):
        return _take_over(session, left)
    latest = _latest(hook, session)
    over = [other for other in latest if not _is_going_on(other, session)]
    if over and over[0].ended:  # one that has not ended may be idle in another terminal
        over = [other for other in over if other.ended]
    if len(over) == 1:
        return _take_over(session, over[0])
    names = "; ".join(f"{clip(each.id, 8)} {_about(each)}" for each in (over or latest)[:3])
    cause = "several sessions ran here side by side" if over else "the last session is still open"
    return Outcome(to_person=names and f"selfsense: no handoff, as {cause}: {names}. {TO_CHOOSE}")


def _latest(hook: Hook, session: Session) -> list[Session]:
    """The checkout's last session, and any beside it that they could mean as well."""
    marked = sessions_marked(WORKED, session.project)
    found = [each for each in marked if each.id != session.id and _is_theirs(each, hook)]
    found = [each for each in found if session.unattended or not each.unattended]
    followed = {each.follows for each in found}
    others = [each for each in found[1:] if each.id not in followed]
    return found[:1] + [each for each in others if _is_a_rival(each, found[0])]


def _is_a_rival(other: Session, last: Session) -> bool:
    is_long_over = other.ended and last.updated - other.updated > HOUR
    ran_beside = other.updated >= (last.started or last.updated)
    return ran_beside and (handoff.is_work_open(other.facts) or not is_long_over)


def _is_going_on(other: Session, session: Session) -> bool:
    is_elsewhere = other.process != session.process and is_running(other.process)
    return not other.ended and (is_elsewhere or other.updated > session.started)


def _left_open(hook: Hook, session: Session) -> str:
    over = [each for each in _latest(hook, session) if not _is_going_on(each, session)]
    if session.unattended or not over or not handoff.is_work_open(over[0].facts):
        return ""
    return (
        f"selfsense: a session here has open work: {_about(over[0])}. "
        'If that session is closed, say "continue" to take the work up.'
    )


def _take_over(session: Session, earlier: Session) -> Outcome:
    """The person's words pass on. What was run and permitted was for that session."""
    given = handoff_of(earlier)
    session.follows = earlier.id
    old, new = earlier.facts, session.facts
    spoken: list[Pin | Said | Request] = [
        *Pins.of(old).items,
        *History.of(old).prompts,
        old.request,
    ]
    for said in spoken:
        said.turn -= old.turn.number  # they come before this session's first turn
    old.request.plan_turn -= old.turn.number
    Topics.of(old).items = Topics.of(old).items[-1:]
    for part in (Pins, History, Topics, DeadEnds):
        vars(new)[part.NAME] = part.of(old)
    DeadEnds.of(new).candidates = []
    for end in DeadEnds.of(new).known:
        end.call = 0
    new.request, new.passwords = old.request, old.passwords
    Work.of(new).plan = Work.of(old).plan
    rules = HouseRules.of(new).given = HouseRules.of(old).given
    typed = {rule.text for rule in rules if rule.kind != "permission"}
    enforced = f" Still enforced: {count(len(typed), 'rule')} that you typed." if typed else ""
    note = f"selfsense: the agent has the handoff of {_about(earlier)}.{enforced}"
    return Outcome(to_model=given, to_person=note, restores=True)


def _about(session: Session) -> str:
    return f"{quote(session.facts.request.goal, 70)} ({_ago(session)})"


def _ago(session: Session) -> str:
    return f"{age(time.time() - session.updated)} ago"
