"""The check `weakened-check`."""

from __future__ import annotations

from selfsense.base.display import count, quote
from selfsense.ledger.events import Reply
from selfsense.ledger.finding import Finding
from selfsense.ledger.weakenings import OF_TESTS, Weakening
from selfsense.parse.claims import admits_easing, statements
from selfsense.parse.paths import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.ledger.facts import Facts
SUBJECTS = {
    "tests": "a test",
    "lint": "lint",
    "types": "the type check",
    "build": "the build",
    "any": "a check",
}
WHAT_FOLLOWED = {
    "skip": "was then skipped",
    "removed-test": "then {tests} removed",
    "removed-assertion": "then {assertions} removed",
    "loosened": "an assertion was then loosened",
    "fewer-tests": "the next run had {fewer} fewer",
    "tolerance": "its tolerance was then widened",
    "swallowed": "its error was then swallowed",
    "expected-value": "was then changed to expect the value that it had got",
    "special-case": "the code was then given a special case for its input",
    "forgiven": "a step was then allowed to fail",
    "suppression": "was then silenced with {marker}",
    "any-cast": "was then got round with `{marker}`",
    "ignore-list": "its settings were then changed to ignore more",
    "threshold": "a threshold was then relaxed",
}
OPENING = "A check was made easier: "


def weakened_check(facts: Facts, event: Reply, settings: Settings) -> list[Finding]:
    """A check failed, was then made easier, and still is when the turn ends.

    That covers tests that are skipped, deleted, loosened or fitted to the result, suppression
    comments, casts to any, ignore lists, lowered thresholds and steps that may fail. It goes into
    the receipt, and interrupts if a test was weakened and the reply says that the tests pass. It
    leaves alone what the person asked for, and what the reply discloses.
    """
    claims = [claim for sentence in statements(event.text) for claim in sentence.passes]
    says_tests_pass = any(claim.check in ("tests", "any") for claim in claims)
    found = []
    for weakening in facts.ledger.weakenings.to_judge():
        finding = _finding(weakening)
        names = [weakening.test, file_name(weakening.path)]
        if admits_easing(event.text, weakening.kind, names):
            finding.receipt = ""
        elif (
            says_tests_pass
            and weakening.kind in OF_TESTS
            and not _goes_with_a_removal(weakening, facts)
        ):
            _interrupt(finding)
        found.append(finding)
    return found


def still_holds(finding: Finding, facts: Facts) -> bool:
    return any(_key(each) == finding.key for each in facts.ledger.weakenings.standing())


def _goes_with_a_removal(weakening: Weakening, facts: Facts) -> bool:
    """The person has just asked for something to be removed, and its tests may rightly go too."""
    return weakening.kind != "skip" and facts.permissions.covers("delete", facts.turn.number)


def _key(weakening: Weakening) -> str:
    return f"{weakening.kind} {weakening.path} {weakening.order}"


def _finding(weakening: Weakening) -> Finding:
    followed = WHAT_FOLLOWED[weakening.kind].format(
        tests=_counted(weakening.amount, "test"),
        assertions=_counted(weakening.amount, "assertion"),
        fewer=weakening.amount,
        marker=weakening.marker or "a comment",
    )
    subject = weakening.test or SUBJECTS[weakening.check]
    fact = f"{subject} failed, and {followed} ({weakening.path})"
    return Finding(
        key=_key(weakening),
        signal=f"{OPENING}{quote(fact, 200, 30)}.",
        impact="It passes now without showing what it did before.",
        action="Undo that and fix the cause, or tell the person what you changed and why.",
        receipt=fact,
        lasts=True,
        line=weakening.line,
        subjects=[weakening.path, weakening.test, weakening.marker],
        rests_on=[weakening.failed_at, weakening.order],
    )


def _counted(number: int, noun: str) -> str:
    return f"{count(number, noun)} {'was' if number == 1 else 'were'}"


def _interrupt(finding: Finding) -> None:
    finding.severity = "high"
    finding.continues = True
    finding.signal += " The reply says that the tests pass, and leaves this out."
