"""A call breaks one of the person's rules: from a prompt, a plan, a CLAUDE.md or HARNESS.md.

A command is put to the person before it runs, and an explicit `never` denies it. An edit is told to
the agent and goes into the receipt. Asking for the act lifts the rule for that request.
"""

from __future__ import annotations

from selfsense.base.display import clip, quote
from selfsense.base.lists import appended
from selfsense.base.record import Record, list_of
from selfsense.model.events import Calls, Delegated, Event, Intent, Reply
from selfsense.model.finding import Finding
from selfsense.readers.terms import share, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.house_rules.rule import HouseRule
    from selfsense.model.call import Call

NAME = "house-rule"
RULE = "attention-drift"
EVENTS = (Intent, Calls, Delegated, Reply)
KEYS = ()

MOST_BREACHES = 12
MOST_TELLINGS = 3  # about one rule in one turn
QUOTED_RULE = (160, 30)  # characters and words
SHOWN_RULE = 70
IMPACT = "It goes against a standing instruction."


class Breach(Record):
    rule: str = ""
    subject: str = ""
    receipt: str = ""
    is_edit: bool = False
    line: int = 0


class State(Record):
    in_this_turn: list[Breach] = list_of(Breach)
    looked_at: dict[str, bool] = {}  # calls seen before they ran, and whether a person was asked
    attempts: int = 0


def check(facts: Facts, event: Event, settings: Settings) -> list[Finding]:
    rules = facts.house_rules.in_force()
    if isinstance(event, Reply):
        return _for_the_receipt(facts, event)
    if rules and isinstance(event, Intent) and not event.done:
        return _before(event, rules, facts)
    if rules and isinstance(event, (Calls, Delegated)):
        made = [call for call in event.calls if _took_effect(call)]
        return [found for call in made for found in _after(call, event, rules, facts)]
    return []


def still_holds(finding: Finding, facts: Facts) -> bool:
    """An edit can be restored. A command cannot be taken back."""
    return all(map(facts.ledger.changes.has_file, finding.subjects))


def _took_effect(call: Call) -> bool:
    if any(edit.is_real for edit in call.edits):
        return True
    has_failed_to_edit = call.failed and call.kind == "edit"
    return call.status != "refused" and not has_failed_to_edit and not call.missing


def _first_broken(rules: list[HouseRule], call: Call, facts: Facts) -> tuple[HouseRule, str] | None:
    if not call.command and not call.edits:
        return None
    from selfsense.house_rules.matching import breach

    for rule in rules:
        subject = breach(rule, call)
        if subject and not _adds_what_was_named(rule, call, facts):
            return rule, subject
    return None


def _adds_what_was_named(rule: HouseRule, call: Call, facts: Facts) -> bool:
    """A request that names a package asks for that dependency."""
    if rule.kind != "dependency" or rule.denies:
        return False
    from selfsense.house_rules.matching import packages_added

    return any(share(terms(name), facts.request.terms) == 1 for name in packages_added(call))


def _before(event: Intent, rules: list[HouseRule], facts: Facts) -> list[Finding]:
    state = facts.state_of(NAME, State)
    broken = _first_broken(rules, event.call, facts)
    if broken is None and event.call.is_too_long:
        return [_unchecked(event.call, state)]
    if broken is None or (event.call.kind == "edit" and not broken[0].denies):
        return []
    rule = broken[0]
    state.attempts += 1
    if not rule.denies:
        recent = list(state.looked_at.items())[-MOST_BREACHES:]
        state.looked_at = dict(recent) | {str(event.call.identity): event.attended}
    action = "Ask the person first. If the command has already run, tell them."
    if rule.denies:
        action = (
            "It was not run. Do not get round the rule; if the task needs this, tell the person."
        )
    return [
        Finding(
            key=f"attempt {state.attempts}",
            severity="high",
            signal=f"{quote(event.call.label)} goes against {_citation(rule)}.",
            impact=IMPACT,
            action=action,
            about_the_call=True,
            asks=not rule.denies,
            denies=rule.denies,
        )
    ]


def _unchecked(call: Call, state: State) -> Finding:
    state.attempts += 1
    return Finding(
        key=f"attempt {state.attempts}",
        severity="high",
        signal=f"{quote(call.label)} is too long to be held against the house rules in full.",
        impact="It may break one unseen.",
        action="Split it into shorter calls.",
        about_the_call=True,
        asks=True,
    )


def _after(call: Call, event: Event, rules: list[HouseRule], facts: Facts) -> list[Finding]:
    broken = _first_broken(rules, call, facts)
    state = facts.state_of(NAME, State)
    was_told = str(call.identity) in state.looked_at
    was_approved = state.looked_at.pop(str(call.identity), False)
    # A subagent's command was put to the person by the subagent's own hook.
    was_put_to_person = isinstance(event, Delegated) and call.attended and bool(call.command)
    if broken is None or was_approved or was_put_to_person:
        return []
    rule, subject = broken
    times = sum(breach.rule == rule.key for breach in state.in_this_turn)
    breach = _breach(rule, subject, call, event.line)
    state.in_this_turn = appended(state.in_this_turn, breach, MOST_BREACHES)
    state.attempts += 1
    finding = _finding_after(breach, rule, f"breach {state.attempts}")
    if not was_told and isinstance(event, Calls) and times < MOST_TELLINGS:
        finding.severity = "medium"
    return [finding]


def _breach(rule: HouseRule, subject: str, call: Call, line: int) -> Breach:
    from selfsense.readers.safe_parts import of_command, of_text

    is_edit = subject in call.edited
    command = clip(of_command(subject), SHOWN_RULE)
    what = f"{subject} was edited" if is_edit else f"`{command}` was run"
    text = of_text(rule.text, rule.quotable_words())
    receipt = f'{what}, against "{clip(text, SHOWN_RULE)}" ({rule.source or "your prompt"})'
    return Breach(rule=rule.key, subject=subject, receipt=receipt, is_edit=is_edit, line=line)


def _finding_after(breach: Breach, rule: HouseRule, key: str) -> Finding:
    verb = "edited" if breach.is_edit else "ran"
    return Finding(
        key=key,
        signal=f"You {verb} {quote(breach.subject)}, against {_citation(rule)}.",
        impact=IMPACT,
        action="Undo it if you can, and tell the person; or ask whether the rule still holds.",
        lasts=True,
        subjects=[breach.subject] if breach.is_edit else [],
    )


def _citation(rule: HouseRule) -> str:
    text = quote(rule.text, *QUOTED_RULE)
    return (
        f"the rule {text} ({clip(rule.source, SHOWN_RULE)})"
        if rule.source
        else f"what the person said: {text}"
    )


def _for_the_receipt(facts: Facts, reply: Reply) -> list[Finding]:
    if NAME not in facts.checks:
        return []
    from selfsense.readers.prose.disclosures import admits_breach

    state = facts.state_of(NAME, State)
    breaches = {breach.receipt: breach for breach in reversed(state.in_this_turn)}
    state.in_this_turn = []
    if not breaches or admits_breach(reply.text):
        return []
    return [
        Finding(
            key=f"receipt {state.attempts} {position}",
            signal=f"A rule was broken: {quote(breach.receipt, *QUOTED_RULE)}.",
            impact=IMPACT,
            action="Tell the person.",
            receipt=breach.receipt,
            line=breach.line,
        )
        for position, breach in enumerate(reversed(breaches.values()))
        if not breach.is_edit or facts.ledger.changes.has_file(breach.subject)
    ]
