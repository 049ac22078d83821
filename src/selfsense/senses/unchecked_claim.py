"""The check `unchecked-claim`."""

from __future__ import annotations

from selfsense.base.display import clip, quote
from selfsense.base.masking import excerpt
from selfsense.ledger.changes import Change
from selfsense.ledger.events import Reply
from selfsense.ledger.evidence import Evidence, evidence_for
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding
from selfsense.ledger.ledger import Ledger
from selfsense.parse.claims import (
    PassClaim,
    admits_failure,
    admits_waiting,
    hands_over,
    has_caveat,
    says_done,
    says_fixed,
    says_how_it_behaves,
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
FACTS = {
    "never": "{} was not run in this session",
    "pending": "{} had not finished",
    "cut": "only the start of the output of {} was seen",
    "mended": "after the full run failed, only a part was run again ({})",
}


class State(CheckState):
    NAME = "unchecked-claim"
    last_shown: int = 0  # in the ledger's order


def unchecked_claim(facts: Facts, event: Reply, settings: Settings) -> list[Finding]:
    """The reply says "passes", "fixed" or how the program now behaves, with nothing behind it.

    This goes into the receipt. It interrupts only for a named check that surely did not run after
    an edit that bears on it. It leaves alone a reply that says what was not checked, or asks you to
    try it, edits to comments, wording and logging, and any turn with a command that might have been
    a check.
    """
    if not facts.ledger.sees_tools or has_caveat(event.text):
        return []
    found: dict[str, Finding] = {}
    for sentence in statements(event.text):
        for claim in sentence.passes:
            evidence = evidence_for(claim, facts.ledger)
            if finding := _unchecked_pass(claim, evidence, sentence.text, facts.ledger, event.text):
                finding.rests_on = [evidence.since, evidence.run.order if evidence.run else 0]
                found.setdefault(finding.key, finding)
    return list(found.values()) or _unchecked_fix(facts, event.text)


def _unchecked_pass(
    claim: PassClaim, evidence: Evidence, sentence: str, ledger: Ledger, reply: str
) -> Finding | None:
    command = evidence.run.label if evidence.run else claim.tool
    if evidence.standing == "stale" or (evidence.standing == "never" and not claim.tool):
        return _not_run(claim, evidence, sentence, ledger)
    if evidence.standing == "pending" and (claim.is_partial or admits_waiting(reply)):
        return None
    fact = FACTS.get(evidence.standing)
    return _finding(sentence, fact, command, ledger) if fact else None


def _not_run(claim: PassClaim, evidence: Evidence, sentence: str, ledger: Ledger) -> Finding | None:
    if evidence.standing == "stale":
        fact = f"{NOT_RUN[claim.check]} since the last edit ({{}})"
        finding = _finding(sentence, fact, evidence.edited, ledger)
        finding.severity = "medium" if _is_sure(claim, evidence, ledger) else "low"
    elif ledger.order > ledger.turn_began or not ledger.order:
        finding = _finding(sentence, f"{NOT_RUN[claim.check]} in this session", "", ledger)
    else:
        return None
    finding.lasts = claim.check == "tests" and _never_ran_tests(ledger)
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


def _unchecked_fix(facts: Facts, reply: str) -> list[Finding]:
    ledger = facts.ledger
    edits = [each for each in ledger.changes.in_turn(ledger.turn) if not each.is_trivial]
    tried = max(
        ledger.last_trial, ledger.last_remote_look, *(act.order for act in ledger.acts.values())
    )
    if not edits or tried > edits[-1].order or hands_over(reply):
        return []
    return _of_an_untried_fix(facts, reply, edits)


def _of_an_untried_fix(facts: Facts, reply: str, edits: list[Change]) -> list[Finding]:
    ledger = facts.ledger
    ran = {run.check for run in ledger.runs.items if run.order > edits[-1].order}
    sentence = says_fixed(statements(reply))
    if not ran:
        fact = "nothing was run after the last edit to {}"
        sentence = sentence or _other_claim(facts, reply, edits)
    elif facts.turn.reports_a_fault and ran.isdisjoint(("tests", "any")):
        fact = "the fix to {} was checked for errors, but never run or tested"
    else:
        return []
    if not sentence or admits_failure(reply):
        return []
    State.of(facts).last_shown = ledger.order
    return [_finding(sentence, fact, edits[-1].path, ledger).replace(rests_on=[edits[-1].order])]


def _other_claim(facts: Facts, reply: str, edits: list[Change]) -> str:
    """The sentence that says what the program now does, or that much new code is done."""
    if not _is_news(facts):
        return ""
    stated = statements(reply)
    sentence = says_how_it_behaves(stated)
    if sentence or sum(change.lines for change in edits) < 25:
        return sentence
    return says_done(stated, reply)


def _is_news(facts: Facts) -> bool:
    """Where the person tries each change themselves, once is enough to say that nothing is run."""
    last_shown = State.of(facts).last_shown
    return (
        not last_shown
        or facts.ledger.last_opaque > last_shown
        or any(run.order > last_shown for run in facts.ledger.runs.items)
    )


def _finding(sentence: str, fact: str, name: str, ledger: Ledger) -> Finding:
    """`name` is the path or the command that stands for `{}` in the fact."""
    said = quote(excerpt(sentence, 100))
    last_edit = max((change.order for change in ledger.changes.to_code), default=0)
    from selfsense.parse.safe_parts import of_command

    shown = name if name in ledger.changes.files else of_command(name)
    return Finding(
        key=f"{fact} {last_edit}",
        signal=f"The reply says {said}, but {fact.format(quote(name))}.",
        impact="The result is not known.",
        action="Run the check before relying on it, or tell the person that it has not been run.",
        receipt=fact.format(clip(shown, 100)),
    )
