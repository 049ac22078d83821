"""The steps that house rules require: how each last ended, and what has changed since."""

from __future__ import annotations

from selfsense.base.lists import drop_oldest, merge
from selfsense.base.record import Record, dict_of
from selfsense.ledger.changes import Change
from selfsense.ledger.facts import Part
from selfsense.ledger.ledger import Ledger
from selfsense.parse.call import ANY, Call, Edit, Place
from selfsense.parse.paths import language_of
from selfsense.rules.rule import OF_STEPS, HouseRule, HouseRules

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

        made = [each for each in call.edits if each.is_real or not call.failed]
        for rule in requiring:
            if not call.missing and rules.tried(takes_the_step, rule, call):
                self.by_rule[step_key(rule)] = _taken_by(call)
            elif changed := [each.path for each in made if self._bears_on(rule, each, call)]:
                self.for_rule(rule).changed = merge(
                    self.for_rule(rule).changed, changed, MOST_PATHS
                )
                self.for_rule(rule).tellings = 0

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
