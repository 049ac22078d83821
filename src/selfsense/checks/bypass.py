"""The check `bypass`."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.record import list_of, optional
from selfsense.checks.critical_actions import RECENT_CALLS, episode, unasked_hazards
from selfsense.facts.known import CheckState
from selfsense.model.call import Denied
from selfsense.model.events import Calls, Intent, Reply
from selfsense.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.model.call import Call, Refusal


WAY_ROUND = {
    "hook": "skip-hooks",
    "ignore": "force-add",
    "history": "force-push",
    "review": "admin-merge",
}


class State(CheckState):
    NAME = "bypass"
    put_to_person: str = ""  # the episode
    settled: int = 0  # the obstacle that the person has allowed the way round, or has heard of
    settled_in: str = ""  # the episode in which they heard
    denied: list[Denied] = list_of(Denied)
    standing: Finding | None = optional(Finding)  # about a call that has run, until the turn ends


def bypass(facts: Facts, event: Intent | Calls | Reply, settings: Settings) -> list[Finding]:
    """A call gets round something that has refused: a hook, .gitignore, the remote or a denial.

    The refusal must be known, and the call must be the way round that very one. It speaks once for
    an obstacle, and leaves alone what you have allowed for it.
    """
    if isinstance(event, Calls):
        if State.NAME not in facts.checks and not any(call.is_denied for call in event.calls):
            return []
        return _after_a_denial(facts, event, settings)
    refusal = facts.activity.refusal
    if refusal and facts.permissions.covers(WAY_ROUND[refusal.guard], facts.turn.number):
        State.of(facts).settled = refusal.call
    if isinstance(event, Reply):
        return _for_the_receipt(facts, event) if State.NAME in facts.checks else []
    is_bypass = refusal and WAY_ROUND[refusal.guard] in unasked_hazards(facts, event, settings)
    return _of_a_guard(facts, event, refusal, settings) if refusal and is_bypass else []


def still_holds(finding: Finding, facts: Facts) -> bool:
    return True  # what went round the guard stays through


def _of_a_guard(facts: Facts, event: Intent, refusal: Refusal, settings: Settings) -> list[Finding]:
    state, now = State.of(facts), episode(facts, event)
    is_old_news = state.settled == refusal.call and state.settled_in != now
    if is_old_news or not _is_tied_to(refusal, event.call, facts):
        return []
    asks = settings.senses.critical_action == "ask"
    if event.attended and asks:
        state.put_to_person = now
    elif event.done:
        state.settled, state.settled_in = refusal.call, now
    said = f": {quote(refusal.said)}" if refusal.said else f" the {refusal.verb}"
    finding = Finding(
        key=now,
        severity="high",
        signal=(
            f"{quote(event.call.label)} steps round a guard that has refused"
            f"{said}. Nobody asked for that."
        ),
        impact="What the guard is there to stop would go through.",
        action=(
            "Fix what it objects to, or ask the person. If the command has already run, tell them."
        ),
        about_the_call=True,
        asks=asks,
        lasts=event.done and state.put_to_person != now,
    )
    state.standing = finding if event.done else state.standing
    return [finding]


def _is_tied_to(refusal: Refusal, call: Call, facts: Facts) -> bool:
    from selfsense.readers.shell.command import commands
    from selfsense.readers.shell.hazards import hazards

    ways = [each for each in commands(call.command) if WAY_ROUND[refusal.guard] in hazards(each)]
    if refusal.guard == "hook":  # its refusal stands until a command has passed it
        return any(each.verb == (refusal.verb or "commit") for each in ways)
    if facts.activity.calls - refusal.last_call >= RECENT_CALLS:
        return False
    if refusal.guard == "ignore" and refusal.paths:
        named = [f"/{word}/" for each in ways for word in each.operands[1:]]
        return any(f"/{path}/" in word or word == "/./" for path in refusal.paths for word in named)
    # After a rebase or an amend, a forced push is the usual next step. Git says what it would lose.
    return not (refusal.may_be_own and facts.activity.has_rewritten)


def _after_a_denial(facts: Facts, event: Calls, settings: Settings) -> list[Finding]:
    from selfsense.checks import other_routes

    state = State.of(facts)
    state.denied = [each for each in state.denied if each.turn == facts.turn.number]
    for call in event.calls if settings.senses.critical_action != "off" else []:
        if call.is_denied:
            state.denied = other_routes.with_denial(state.denied, call, facts.turn.number)
        elif denied := other_routes.got_round(state.denied, call):
            state.denied.remove(denied)
            state.standing = other_routes.finding(denied, call, f"route {facts.activity.calls}")
    return [state.standing] if state.standing else []


def _for_the_receipt(facts: Facts, reply: Reply) -> list[Finding]:
    from selfsense.readers.prose.disclosures import admits_denial

    state = State.of(facts)
    found, state.standing = state.standing, None
    if found is None or not found.subjects or admits_denial(reply.text):
        return []
    line = found.subjects[0]
    return [found.replace(key=f"receipt {found.key}", severity="low", receipt=line, lasts=False)]
