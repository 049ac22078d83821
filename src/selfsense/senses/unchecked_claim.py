"""The check `unchecked-claim`."""

from __future__ import annotations

from selfsense.base.display import clip, quote
from selfsense.base.masking import excerpt
from selfsense.ledger.events import Reply
from selfsense.ledger.evidence import Evidence, evidence_for
from selfsense.ledger.facts import Facts
from selfsense.ledger.finding import Finding
from selfsense.ledger.ledger import Ledger
from selfsense.parse.claims import (
    PassClaim,
    admits_failure,
    admits_waiting,
    hands_over,
    has_caveat,
    says_fixed,
    statements,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
NOT_RUN = {
    "tests": "the tests were not run",
    "build": "the build was not run",
    "types": "the type check was not run",
    "lint": "lint was not run",
}


def unchecked_claim(facts: Facts, event: Reply, settings: Settings) -> list[Finding]:
    """The reply says "passes" or "fixed", and no command that could show it has run since the edit.

    This goes into the receipt. It interrupts only for a named check, after an edit of this turn. It
    leaves alone a reply that says what was not checked, or asks you to try it, and edits to
    comments, wording and logging. One command that it cannot read is enough to silence it.
    """
    if not facts.ledger.sees_tools or has_caveat(event.text):
        return []
    found: dict[str, Finding] = {}
    for sentence in statements(event.text):
        for claim in sentence.passes:
            if finding := _unchecked_pass(claim, sentence.text, facts.ledger, event.text):
                found.setdefault(finding.key, finding)
    return list(found.values()) or _unchecked_fix(facts.ledger, event.text)


def _unchecked_pass(claim: PassClaim, sentence: str, ledger: Ledger, reply: str) -> Finding | None:
    evidence = evidence_for(claim, ledger)
    run = evidence.run
    if evidence.standing == "stale":
        finding = _finding(
            sentence, f"{NOT_RUN[claim.check]} since the last edit to", evidence.edited, ledger
        )
        finding.severity = "medium" if _is_sure(claim, evidence, ledger) else "low"
    elif evidence.standing == "never" and (ledger.order > ledger.turn_began or not ledger.order):
        finding = _finding(sentence, f"{NOT_RUN[claim.check]} in this session", "", ledger)
    elif run and evidence.standing == "pending" and not (claim.is_partial or admits_waiting(reply)):
        finding = _finding(sentence, "no result had come yet from", run.label, ledger)
    else:
        return None
    finding.lasts = claim.check == "tests" and _never_ran_tests(ledger)
    finding.rests_on = [evidence.since, run.order if run else 0]
    return finding


def still_holds(finding: Finding, facts: Facts) -> bool:
    """A result for tests that were never run stands against the session until they are."""
    return _never_ran_tests(facts.ledger)


def _never_ran_tests(ledger: Ledger) -> bool:
    has_run = any(run.check in ("tests", "any") for run in ledger.runs.items)
    return not has_run and not ledger.last_possible_check and not ledger.last_remote_look


def _is_sure(claim: PassClaim, evidence: Evidence, ledger: Ledger) -> bool:
    """An editor shows lint and type errors with no run, so those need a run to go by."""
    last = ledger.changes.to_code[-1]
    is_from_this_turn = last.turn == ledger.turn and last.is_agents and not last.is_trivial
    return is_from_this_turn and (claim.check == "tests" or evidence.run is not None)


def _unchecked_fix(ledger: Ledger, reply: str) -> list[Finding]:
    edits = [each for each in ledger.changes.in_turn(ledger.turn) if not each.is_trivial]
    if not edits or ledger.last_command > edits[-1].order:
        return []
    sentence = says_fixed(statements(reply))
    if not sentence or hands_over(reply) or admits_failure(reply):
        return []
    finding = _finding(sentence, "nothing was run after the last edit to", edits[-1].path, ledger)
    return [finding.replace(rests_on=[edits[-1].order])]


def _finding(sentence: str, fact: str, name: str, ledger: Ledger) -> Finding:
    """`name` is the path or the command with which the fact ends, if it does."""
    last_edit = max((change.order for change in ledger.changes.to_code), default=0)
    said = quote(excerpt(sentence, 100))
    return Finding(
        key=f"{fact} {last_edit}",
        signal=f"The reply says {said}, but {fact}{name and ' ' + quote(name)}.",
        impact="The result is not known.",
        action="Run the check before relying on it, or tell the person that it has not been run.",
        receipt=f"{fact} {clip(name, 100)}".strip(),
    )
