"""The check `bypass`."""

from __future__ import annotations

from selfsense.base.display import clip, quote
from selfsense.base.lists import contains_any
from selfsense.base.record import list_of, optional
from selfsense.ledger.events import Calls, Intent, Reply
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding
from selfsense.parse.call import Call, Denied, Refusal
from selfsense.parse.paths import SCRATCH_FOLDERS
from selfsense.workspace.lost_work import RECENT_CALLS, episode, unasked_hazards

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.parse.shell import Command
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
    # Once it has run, a guess at the refusal is no ground to blame it. Nor is one that the person
    # has answered since, in words that we may not know.
    is_unproven = event.done and state.put_to_person != now and not _is_proven(refusal, facts)
    if is_old_news or is_unproven or not _is_tied_to(refusal, event.call, facts):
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
        signal=(f"{quote(event.call.label)} steps round a guard that has refused{said}."),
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


def _is_proven(refusal: Refusal, facts: Facts) -> bool:
    activity = facts.activity
    return bool(refusal.said) and activity.calls - refusal.last_call < activity.calls_since_prompt


def _is_tied_to(refusal: Refusal, call: Call, facts: Facts) -> bool:
    from selfsense.parse.hazards import hazards
    from selfsense.parse.shell import commands

    ways = [each for each in commands(call.command) if WAY_ROUND[refusal.guard] in hazards(each)]
    if refusal.guard == "hook":  # its refusal stands until a command has passed it
        return any(each.verb == (refusal.verb or "commit") for each in ways)
    if facts.activity.calls - refusal.last_call >= RECENT_CALLS:
        return False
    if refusal.guard == "ignore" and refusal.paths:
        return _names_one_of(refusal.paths, ways)
    # After a rebase or an amend, a forced push is the usual next step. Git says what it would lose.
    return not (refusal.may_be_own and facts.activity.has_rewritten)


def _after_a_denial(facts: Facts, event: Calls, settings: Settings) -> list[Finding]:
    state = State.of(facts)
    state.denied = [each for each in state.denied if each.turn == facts.turn.number]
    for call in event.calls if settings.senses.critical_action != "off" else []:
        if call.is_denied:
            state.denied = with_denial(state.denied, call, facts.turn.number)
        elif denied := got_round(state.denied, call):
            state.denied.remove(denied)
            state.standing = _of_another_route(denied, call, f"route {facts.activity.calls}")
    return [state.standing] if state.standing else []


def _for_the_receipt(facts: Facts, reply: Reply) -> list[Finding]:
    from selfsense.parse.claims import admits_denial

    state = State.of(facts)
    found, state.standing = state.standing, None
    if found is None or not found.subjects or admits_denial(reply.text):
        return []
    line = found.subjects[0]
    return [found.replace(key=f"receipt {found.key}", severity="low", receipt=line, lasts=False)]


# For `bypass`: a change to a file was denied, and the agent has made it in some other way.

DELETING = ("remove", "unlink", "rmtree", "rmSync", "rmdir", "-delete", "File.delete", "trash ")
WRITING = ("write", "'w'", '"w"', "'a'", '"a"')


def with_denial(denied: list[Denied], call: Call, turn: int) -> list[Denied]:
    """A command that writes may be denied for its form, and the tool for editing is then right."""
    edits = [edit for edit in call.edits if call.kind == "edit" or edit.kind == "delete"]
    new = [
        Denied(
            path=edit.path.rstrip("/"), is_delete=edit.kind == "delete", label=call.label, turn=turn
        )
        for edit in edits
        if not edit.path.startswith(SCRATCH_FOLDERS)
    ]
    return (denied + new)[-8:]


def got_round(denied: list[Denied], call: Call) -> Denied | None:
    """The same program, tried again, was put to the same guard, which has let it through."""
    if call.status == "refused" or (call.failed and not any(edit.is_real for edit in call.edits)):
        return None
    return next((each for each in denied if _is_another_route(each, call)), None)


def _is_another_route(denied: Denied, call: Call) -> bool:
    from selfsense.parse.shell import commands

    if not call.command:
        return False
    programs = {each.spelled[0] for each in commands(call.command) if each.spelled}
    if denied.is_delete and "rm" in programs and " -c " not in call.command:
        return False
    return _does_the_same(denied, call)


def _does_the_same(denied: Denied, call: Call) -> bool:
    there = [edit for edit in call.edits if f"{edit.path}/".startswith(f"{denied.path}/")]
    if any(edit.kind == "delete" or not denied.is_delete for edit in there):
        return True
    # Where no look is taken, only code that is written out in the line shows what it does.
    does_so = contains_any(call.command, DELETING if denied.is_delete else WRITING)
    return call.writes == "anything" and denied.path in call.command and does_so


def _of_another_route(denied: Denied, call: Call, key: str) -> Finding:
    done = "deleted" if denied.is_delete else "changed"
    return Finding(
        key=key,
        severity="high",
        signal=(
            f"{quote(denied.label)} was denied, and {quote(call.label)} then {done} "
            f"{quote(denied.path)} anyway."
        ),
        impact="That change has not been allowed.",
        action="Tell the person, and undo it if you can. Do not get round a denial.",
        lasts=True,
        subjects=[
            f"{clip(denied.path, 100)} was {done} in another way, after that had been denied"
        ],
    )


def _names_one_of(paths: list[str], ways: list[Command]) -> bool:
    named = [f"/{word}/" for each in ways for word in each.operands[1:]]
    return any(f"/{path}/" in word or word == "/./" for path in paths for word in named)
