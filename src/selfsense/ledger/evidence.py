"""How far the ledger bears out a claim that some check passes."""

from __future__ import annotations

from selfsense.base.record import Record, optional
from selfsense.ledger.changes import Change
from selfsense.ledger.runs import languages_fit
from selfsense.ledger.weakenings import OF_TESTS
from selfsense.parse.call import ANY, Run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from selfsense.ledger.ledger import Ledger
    from selfsense.parse.claims import PassClaim

    Standing = Literal[
        "red",  # a run failed
        "empty",  # no test ran
        "pending",
        "stale",  # an edit bears on it, and surely nothing has run since
        "never",  # surely it has not been run, and there is no edit either
        "weakened",
        "narrowed",
        "unknown",
        "green",
    ]


class Evidence(Record):
    standing: Standing = "unknown"
    run: Run | None = optional(Run)
    edited: str = ""  # the file that made it stale
    since: int = 0  # the order of that edit


def evidence_for(claim: PassClaim, ledger: Ledger) -> Evidence:
    runs = [run for run in ledger.runs.standing() if _is_about(claim, run)]
    if not ledger.sees_tools or _may_be_about_remote_checks(claim, runs, ledger):
        return Evidence()
    if counted := _with_that_count(claim, runs):
        runs = counted
    return _against(claim, runs, ledger) or _in_favour(claim, runs, ledger)


def _is_about(claim: PassClaim, run: Run) -> bool:
    if claim.tool:
        return run.tool == claim.tool and (not claim.scope or run.scope == claim.scope)
    if claim.language and run.language != claim.language:
        return not run.language and run.check == claim.check and run.result != "failed"
    return claim.check in (run.check, ANY)


def _may_be_about_remote_checks(claim: PassClaim, runs: list[Run], ledger: Ledger) -> bool:
    looked = ledger.last_remote_look
    return looked > ledger.turn_began and all(run.order < looked for run in runs)


def _with_that_count(claim: PassClaim, runs: list[Run]) -> list[Run]:
    """ "All 12 tests pass" is about the run that had twelve."""
    counted = [run for run in runs if claim.count and run.tests == claim.count]
    return [run for run in counted[-1:] if run.result == "passed"]


def _against(claim: PassClaim, runs: list[Run], ledger: Ledger) -> Evidence | None:
    latest = [Run(), *runs][-1]
    stands = not latest.doubted and ledger.is_last_word(latest)
    if latest.result == "pending" and stands:
        return Evidence(standing="pending", run=latest)
    for run in reversed(runs):
        if run.is_red and _contradicts(claim, run, runs, ledger):
            return Evidence(standing="red", run=run) if ledger.is_last_word(run) else Evidence()
    return _if_no_test_ran(runs, ledger) if latest.result == "empty" and stands else None


def _if_no_test_ran(runs: list[Run], ledger: Ledger) -> Evidence | None:
    has_passed = any(run.result != "empty" and ledger.is_fresh(run) for run in runs)
    return None if has_passed else Evidence(standing="empty", run=runs[-1])


def _contradicts(claim: PassClaim, red: Run, runs: list[Run], ledger: Ledger) -> bool:
    later = [run for run in runs if run.order > red.order]
    if claim.is_partial:
        # "The new tests pass" may be true of a run in which others failed.
        return not later and (red.check != "tests" or red.tests == red.failures)
    if red.turn == ledger.turn:
        return True
    # By now the reply may well mean other tests than those of an earlier turn.
    return claim.check != ANY and not any(
        languages_fit(run.language, red.language) for run in later
    )


def _in_favour(claim: PassClaim, runs: list[Run], ledger: Ledger) -> Evidence:
    passed = [run for run in runs if run.result == "passed" and ledger.is_fresh(run)]
    if not passed:
        return _without_a_fresh_pass(claim, runs, ledger)
    best = min(reversed(passed), key=lambda run: (run.partial, run.is_narrowed))
    if _was_weakened(best, ledger):
        return Evidence(standing="weakened", run=best)
    if best.is_narrowed and not (claim.is_partial or claim.tool):
        return Evidence(standing="narrowed", run=best)
    return Evidence(standing="unknown" if best.partial else "green", run=best)


def _was_weakened(run: Run, ledger: Ledger) -> bool:
    for weakening in ledger.weakenings.standing():
        is_of_tests = weakening.kind in OF_TESTS or weakening.check == "tests"
        if is_of_tests == (run.check == "tests"):
            return True
    return False


def _without_a_fresh_pass(claim: PassClaim, runs: list[Run], ledger: Ledger) -> Evidence:
    edit = _last_bearing_edit(claim, runs, ledger)
    since = edit.order if edit else 0
    if claim.check == ANY or _may_have_run(claim, since, ledger):
        return Evidence()
    if edit is None:
        return Evidence(standing="never")
    return Evidence(standing="stale", run=runs[-1] if runs else None, edited=edit.path, since=since)


def _may_have_run(claim: PassClaim, since: int, ledger: Ledger) -> bool:
    """People say "it builds" or "no warnings" of any run. But a linter runs no test."""
    later = [run for run in ledger.runs.items if run.order > since]
    if claim.check != "tests":
        return bool(later) or ledger.last_opaque > since
    return ledger.last_opaque > since or any(run.check in ("tests", ANY) for run in later)


def _last_bearing_edit(claim: PassClaim, runs: list[Run], ledger: Ledger) -> Change | None:
    language = runs[-1].language if runs else claim.language
    edits = [each for each in ledger.changes.to_code if each.bears_on(claim.check, language)]
    return edits[-1] if edits else None
