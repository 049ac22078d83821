"""The check `weakened-check`."""

from __future__ import annotations

from selfsense.base.display import count, quote, unquoted
from selfsense.ledger.events import Reply
from selfsense.ledger.finding import Finding
from selfsense.ledger.weakenings import OF_TESTS, Weakening
from selfsense.parse.claims import admits_easing, statements
from selfsense.parse.paths import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.ledger.facts import Facts
CHANGES = {
    "skip": "{test} is now skipped",
    "ignored-tests": "the settings now leave some tests out",
    "removed-test": "{tests} removed",
    "removed-assertion": "{assertions} removed",
    "loosened": "an assertion was loosened",
    "fewer-tests": "the last run had {fewer} fewer than the one that failed",
    "tolerance": "a tolerance was widened",
    "swallowed": "{test} now swallows an error",
    "expected-value": "{test} now expects the value with which it failed",
    "special-case": "the code now has a special case for the input of {test}",
    "forgiven": "a step is now allowed to fail",
    "suppression": "{marker} was added",
    "any-cast": "`{marker}` was added",
    "ignore-list": "the settings now ignore more",
    "threshold": "a threshold was relaxed",
}
QUESTION = "Does that hide a real fault? If so, tell the person."
OPENING = "A check was made easier: "


def weakened_check(facts: Facts, event: Reply, settings: Settings) -> list[Finding]:
    """The turn's changes make a check easier.

    Tests that are deleted, skipped or ignored, and fewer assertions, always count. A looser or
    fitted test, a suppression, a cast to any, a lower threshold and a step that may fail count only
    where that check had just failed. It goes into the receipt, and interrupts if a failing test was
    weakened and the reply says that the tests pass. It leaves alone what you asked for, and what
    the reply discloses. A suppression that gives its reason, the agent's own test, and one
    assertion that had not failed get only a self-check.
    """
    claims = [claim for sentence in statements(event.text) for claim in sentence.passes]
    says_tests_pass = any(claim.check in ("tests", "any") for claim in claims)
    found = []
    for weakening in facts.ledger.weakenings.to_judge():
        finding = _finding(weakening)
        names = [weakening.test, file_name(weakening.path)]
        if admits_easing(event.text, weakening.kind, names):
            finding.receipt = ""
        elif weakening.may_be_right or _is_slight(weakening):
            finding = finding.replace(receipt="", self_check=True, action=QUESTION)
        elif (
            says_tests_pass
            and weakening.answers_a_failure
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


def _is_slight(weakening: Weakening) -> bool:
    is_one = (weakening.kind, weakening.amount) == ("removed-assertion", 1)
    return is_one and not weakening.answers_a_failure


def _key(weakening: Weakening) -> str:
    return f"{weakening.kind} {weakening.path} {weakening.order}"


def _finding(weakening: Weakening) -> Finding:
    change = CHANGES[weakening.kind].format(
        test=quote(weakening.test, 120, 20) if weakening.test else "a test",
        tests=_counted(weakening.amount, "test"),
        assertions=_counted(weakening.amount, "assertion"),
        fewer=count(weakening.amount, "test"),
        marker=weakening.marker or "a suppression",
    )
    if weakening.is_file and weakening.amount == 1:
        change = "a file of tests was deleted"  # how many it had may not be known
    fact = f"{change} ({quote(weakening.path, 200)})"
    return Finding(
        key=_key(weakening),
        signal=f"{OPENING}{fact}.",
        impact="A pass no longer shows what it did before.",
        action="Undo that and fix the cause, or tell the person what you changed and why.",
        receipt=unquoted(fact),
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
