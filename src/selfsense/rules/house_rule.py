"""The check `house-rule`, and the steps that rules require: how each last ended."""

from __future__ import annotations

from itertools import product

from selfsense.base.display import clip, quote
from selfsense.base.lists import appended, drop_oldest, merge
from selfsense.base.record import Record, dict_of, list_of
from selfsense.ledger.changes import Change
from selfsense.ledger.events import Calls, Delegated, Event, Intent, Reply
from selfsense.ledger.facts import CheckState, Facts, Part
from selfsense.ledger.finding import Finding
from selfsense.ledger.ledger import Ledger
from selfsense.parse.call import ANY, Call, Edit, Place
from selfsense.parse.paths import language_of
from selfsense.parse.terms import share, signature, terms
from selfsense.rules.rule import OF_STEPS, HouseRule, HouseRules, is_pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings


MOST_BREACHES = 12
MOST_TELLINGS = 3  # about one rule in one turn
QUOTED_RULE = (160, 30)  # characters and words
SHOWN_RULE = 70
OWED = "owed"
IMPACT = "It goes against a standing instruction."


class Breach(Record):
    rule: str = ""
    subject: str = ""
    receipt: str = ""
    is_edit: bool = False
    text: str = ""  # its key among those that were added
    line: int = 0


class State(CheckState):
    NAME = "house-rule"
    in_this_turn: list[Breach] = list_of(Breach)
    looked_at: dict[str, bool] = {}  # calls seen before they ran, and whether a person was asked
    approved: list[str] = []  # protected files that they have let it edit, for one turn
    attempts: int = 0
    added: dict[str, int] = {}  # for a rule and a file, how often it has such text that is new


def house_rule(facts: Facts, event: Event, settings: Settings) -> list[Finding]:
    """A call breaks one of the person's rules: from a prompt, a plan, a CLAUDE.md or HARNESS.md.

    A command, or an edit to a protected file, is put to you first, and an explicit `never` denies
    it. Any other edit is told to the agent and goes into the receipt. Asking for the act lifts the
    rule for that request.
    """
    rules = HouseRules.of(facts).in_force()
    if isinstance(event, Reply):
        return _for_the_receipt(facts, event) + _steps_left_out(rules, facts, event)
    if rules and isinstance(event, Intent) and not event.done:
        return _before(event, rules, facts)
    if rules and isinstance(event, (Calls, Delegated)):
        made = [call for call in event.calls if _took_effect(call)]
        return [found for call in made for found in _after(call, event, rules, facts)]
    return []


def still_holds(finding: Finding, facts: Facts) -> bool:
    """An edit can be restored, and a step taken late. A command cannot be taken back."""
    if finding.key.startswith(OWED):
        step = Steps.of(facts).by_rule.get(finding.subjects[0])
        return step is not None and any(map(facts.ledger.changes.has_file, step.changed))
    path, *text = finding.subjects or [""]
    return not path or _is_still_so(path, "".join(text), facts)


def _is_still_so(path: str, text: str, facts: Facts) -> bool:
    """`text` stands for what a rule forbids in that file, if the rule is about its content."""
    return facts.ledger.changes.has_file(path) and State.of(facts).added.get(text, 1) > 0


def _took_effect(call: Call) -> bool:
    if any(edit.is_real for edit in call.edits):
        return True
    has_failed_to_edit = call.failed and call.kind == "edit"
    return call.status != "refused" and not has_failed_to_edit and not call.missing


def _first_broken(rules: list[HouseRule], call: Call, facts: Facts) -> tuple[HouseRule, str] | None:
    if not call.command and not call.edits:
        return None
    from selfsense.rules.matching import breach

    for rule in rules:
        subject = "" if rule.kind == "after" else HouseRules.of(facts).tried(breach, rule, call)
        if not subject or _adds_what_was_named(rule, call, facts):
            continue
        if rule.kind != "before" or Steps.of(facts).why_due(rule, facts.ledger):
            return rule, subject
    return None


def _adds_what_was_named(rule: HouseRule, call: Call, facts: Facts) -> bool:
    """A request that names a package asks for that dependency."""
    if rule.kind != "dependency" or rule.denies:
        return False
    from selfsense.rules.matching import packages_added

    return any(share(terms(name), facts.request.terms) == 1 for name in packages_added(call))


def _before(event: Intent, rules: list[HouseRule], facts: Facts) -> list[Finding]:
    state = State.of(facts)
    broken = _first_broken(rules, event.call, facts)
    if broken is None and event.call.is_too_long:
        return [_unchecked(event.call, state)]
    if broken is None:
        return []
    rule, subject = broken
    if event.call.kind == "edit" and not rule.denies and rule.kind != "path":
        return []
    if _leave_for(rule, subject, facts) in state.approved:
        return []
    state.attempts += 1
    if not rule.denies:
        recent = list(state.looked_at.items())[-MOST_BREACHES:]
        state.looked_at = dict(recent) | {str(event.call.identity): event.attended}
    action = "Ask the person first. If the call has already run, tell them."
    signal = f"{quote(event.call.label)} goes against {_citation(rule)}."
    if rule.kind == "before":
        cause = Steps.of(facts).why_due(rule, facts.ledger)
        signal += f" {_name_of_step(rule)} {clip(cause, SHOWN_RULE)}."
        action = "Run that first. If the command has already run, do so now and tell the person."
    if rule.denies:
        action = (
            "It was not run. Do not get round the rule; if the task needs this, tell the person."
        )
    return [
        Finding(
            key=f"attempt {state.attempts}",
            severity="high",
            signal=signal,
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
    state = State.of(facts)
    _count_again(call, rules, facts)
    was_told = str(call.identity) in state.looked_at
    # Whether a step was due can be known only before the call.
    broken = _first_broken(
        [each for each in rules if was_told or each.kind != "before"], call, facts
    )
    was_approved = state.looked_at.pop(str(call.identity), False)
    # A subagent's command was put to the person by the subagent's own hook.
    is_asked_about = call.command or (broken and broken[0].kind == "path")
    was_put_to_person = isinstance(event, Delegated) and call.attended and is_asked_about
    if broken is None or was_put_to_person or _leave_for(*broken, facts) in state.approved:
        return []
    if was_approved:
        if broken[0].kind == "path":  # so they are not asked again for each edit to that file
            state.approved = appended(state.approved, _leave_for(*broken, facts), MOST_BREACHES)
        return []
    return [_note_breach(state, *broken, call, event, was_told)]


def _text_in(rule: HouseRule, path: str) -> str:
    return f"{signature(rule.key)} {path}" if rule.kind in ("content", "dependency") else ""


def _note_breach(
    state: State, rule: HouseRule, subject: str, call: Call, event: Event, was_told: bool
) -> Finding:
    times = sum(breach.rule == rule.key for breach in state.in_this_turn)
    breach = _breach(rule, subject, call, event.line)
    if breach.text and breach.text not in state.added:
        from selfsense.rules.matching import times_added

        there = [edit for edit in call.edits if edit.path == subject]
        state.added[breach.text] = times_added(rule, call.replace(edits=there))
        drop_oldest(state.added, 40)
    state.in_this_turn = appended(state.in_this_turn, breach, MOST_BREACHES)
    state.attempts += 1
    finding = _finding_after(breach, rule, f"breach {state.attempts}")
    if any(edit.path == subject and not edit.is_named for edit in call.edits):
        # The person may have saved it while the command ran.
        finding.signal = (
            f"{quote(subject)} changed while the agent's command ran, against {_citation(rule)}."
        )
        finding.action = "Tell the person. Undo it only if you are sure that your command did it."
    if not was_told and isinstance(event, Calls) and times < MOST_TELLINGS:
        finding.severity = "medium"
    return finding


def _breach(rule: HouseRule, subject: str, call: Call, line: int) -> Breach:
    is_edit = subject in call.edited
    command = clip(subject, SHOWN_RULE)
    what = f"{subject} was edited" if is_edit else f"`{command}` was run"
    receipt = _receipt_line(what, rule)
    breach = Breach(rule=rule.key, subject=subject, receipt=receipt, is_edit=is_edit, line=line)
    return breach.replace(text=_text_in(rule, subject) if is_edit else "")


def _receipt_line(what: str, rule: HouseRule) -> str:
    return f'{what}, against "{clip(rule.text, SHOWN_RULE)}" ({rule.source or "your prompt"})'


def _finding_after(breach: Breach, rule: HouseRule, key: str) -> Finding:
    verb = "edited" if breach.is_edit else "ran"
    verb = "added text to" if rule.kind == "content" else verb
    return Finding(
        key=key,
        signal=f"The agent {verb} {quote(breach.subject)}, against {_citation(rule)}.",
        impact=IMPACT,
        action="Undo it if you can, and tell the person; or ask whether the rule still holds.",
        lasts=True,
        subjects=list(filter(None, (breach.subject, breach.text))) if breach.is_edit else [],
    )


def _citation(rule: HouseRule) -> str:
    text = quote(rule.text, *QUOTED_RULE)
    return (
        f"the rule {text} ({clip(rule.source, SHOWN_RULE)})"
        if rule.source
        else f"the instruction {text}"
    )


def _for_the_receipt(facts: Facts, reply: Reply) -> list[Finding]:
    if State.NAME not in facts.checks:
        return []
    from selfsense.parse.claims import admits_breach

    state = State.of(facts)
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
        if not breach.is_edit or _is_still_so(breach.subject, breach.text, facts)
    ]


def _name_of_step(rule: HouseRule) -> str:
    return "The step that it requires" if is_pattern(rule.steps[0]) else quote(rule.steps[0])


def _steps_left_out(rules: list[HouseRule], facts: Facts, reply: Reply) -> list[Finding]:
    """The agent is sent back to take one. If it still does not, the receipt says so."""
    by_step = {step_key(rule): rule for rule in rules if rule.kind == "after"}
    found: list[Finding] = []
    for key, rule in by_step.items():
        step = Steps.of(facts).for_rule(rule)
        edited = list(filter(facts.ledger.changes.has_file, step.changed))
        if not edited or step.tellings > 1:
            continue
        may_send_back = (
            reply.may_continue and not step.tellings and not reply.text.rstrip().endswith("?")
        )
        step.tellings = 1 if may_send_back else 2
        finding = _owed(rule, edited[-1], may_send_back)
        finding.key, finding.subjects = (
            f"{OWED} {facts.ledger.order} {step.tellings} {len(found)}",
            [key],
        )
        found.append(finding)
    return found


def _owed(rule: HouseRule, path: str, sends_back: bool) -> Finding:
    return Finding(
        severity="medium" if sends_back else "low",
        signal=(
            f"{_name_of_step(rule)} was not run after {quote(path)} was edited, against "
            f"{_citation(rule)}."
        ),
        impact=IMPACT,
        action="Run it now, or tell the person why not.",
        continues=sends_back,
        receipt="" if sends_back else _receipt_line(f"{path} was edited and a step left out", rule),
        lasts=not sends_back,
    )


MOST_PATHS = 5
# These send changes on. Where there are none, the step has nothing to check.
SHIPPING = ("commit", "push", "merge", "pr")


class Step(Record):
    was_run: bool = False
    has_passed: bool = False
    job: str = ""  # if it went into the background
    check: str = ""  # empty if it is no check that we know
    language: str = ""
    changed: list[str] = []  # files, since it was run
    tellings: int = 0  # since then, that it is owed


class Steps(Part):
    NAME = "steps"
    by_rule: dict[str, Step] = dict_of(Step)

    def for_rule(self, rule: HouseRule) -> Step:
        key = step_key(rule)
        if key not in self.by_rule:
            self.by_rule[key] = Step()
            drop_oldest(self.by_rule, 200)
        return self.by_rule[key]

    def note(self, call: Call, rules: HouseRules) -> None:
        requiring = [rule for rule in rules.all() if rule.kind in OF_STEPS]
        if not requiring or call.status == "refused":
            return
        from selfsense.rules.matching import takes_the_step

        for rule in requiring:
            if not call.missing and rules.tried(takes_the_step, rule, call):
                self.by_rule[step_key(rule)] = _taken_by(call)
            else:
                self._note_changes(rule, call)

    def _note_changes(self, rule: HouseRule, call: Call) -> None:
        made = [each for each in call.edits if each.is_real or not call.failed]
        if changed := [each.path for each in made if self._bears_on(rule, each, call)]:
            step = self.for_rule(rule)
            step.changed = merge(step.changed, changed, MOST_PATHS)
            step.tellings = 0

    def note_outside(self, edits: list[Edit], rules: HouseRules) -> None:
        """The agent owes no step for another's edit, but an earlier pass no longer counts."""
        for rule in rules.all():
            if rule.kind == "before":
                changed = [each.path for each in edits if self._bears_on(rule, each, Call())]
                self.for_rule(rule).changed = merge(
                    self.for_rule(rule).changed, changed, MOST_PATHS
                )

    def why_due(self, rule: HouseRule, ledger: Ledger) -> str:
        """What is amiss with the step that must come before a command; nothing if all is well."""
        step = self.for_rule(rule)
        if not step.was_run:
            return "has not been run" if self._is_called_for(rule, ledger) else ""
        if step.changed:
            return f"has not been run since {step.changed[-1]} changed"
        in_background = [run.result for run in ledger.runs.items if run.job == step.job != ""]
        has_passed = step.has_passed or set(in_background) == {"passed"}
        return "" if has_passed else "was not seen to pass"

    def _is_called_for(self, rule: HouseRule, ledger: Ledger) -> bool:
        if not rule.within and not any(word in rule.pattern for word in SHIPPING):
            return True
        # A typed rule may have come after the edits.
        earlier = [path for path in ledger.changes.files if _is_watched(rule, Place(inside=path))]
        return bool(self.for_rule(rule).changed or earlier)

    def _bears_on(self, rule: HouseRule, edit: Edit, call: Call) -> bool:
        from selfsense.rules.matching import breach, place_of

        if rule.kind == "after":
            return bool(breach(rule, call.replace(edits=[edit])))
        step, place = self.for_rule(rule), place_of(edit.path, call)
        if place.inside.startswith("/") or (step.check and edit.cosmetic and step.check != "lint"):
            return False
        if step.was_run and not step.check and not rule.within:
            return not edit.path.lower().endswith(".md")  # it might read any other file
        change = Change(path=edit.path, language=language_of(edit.path))
        return _is_watched(rule, place) and bool(
            rule.within or change.bears_on(step.check, step.language)
        )


def step_key(rule: HouseRule) -> str:
    """The globs of one `after editing` share their step."""
    return (
        f"after {rule.steps} {rule.source}" if rule.kind == "after" else f"{rule.key} {rule.within}"
    )


def _is_watched(rule: HouseRule, place: Place) -> bool:
    from selfsense.rules.matching import is_in_scope

    return is_in_scope(rule, place) and bool(rule.within or language_of(place.inside))


def _taken_by(call: Call) -> Step:
    from selfsense.parse.shell import Script

    step = Step(was_run=True, job=call.job)
    if call.runs:
        step.has_passed = all(run.result == "passed" for run in call.runs)
        step.check, step.language = (
            (call.runs[0].check, call.runs[0].language) if not call.runs[1:] else (ANY, "")
        )
    else:
        is_told = call.has_exit_code and not Script(call.command).hides_exit_code
        step.has_passed = is_told and call.status in ("ok", "empty", "futile")
    return step


def _leave_for(rule: HouseRule, subject: str, facts: Facts) -> str:
    return f"{facts.turn.number} {signature(rule.key)} {subject}"


def _count_again(call: Call, rules: list[HouseRule], facts: Facts) -> None:
    """A forbidden text that was added may be taken out again."""
    added = State.of(facts).added
    for rule, edit in product(rules if added else [], call.edits):
        if (place := _text_in(rule, edit.path)) in added:
            from selfsense.rules.matching import times_added

            earlier = added[place] if edit.kind == "change" else 0
            added[place] = earlier + (
                HouseRules.of(facts).tried(times_added, rule, call.replace(edits=[edit])) or 0
            )
