"""What the ledger knows for certain, in words for the second reader."""

from __future__ import annotations

from selfsense.ledger.evidence import evidence_for
from selfsense.parse.call import Run
from selfsense.parse.claims import pass_claims
from selfsense.parse.text import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.ledger.ledger import Ledger
RESULTS = {
    "passed": "passed",
    "failed": "FAILED",
    "empty": "ran no test",
    "pending": "had not ended",
    "unknown": "ended with a result that could not be read",
}


def of_the_ledger(ledger: Ledger) -> list[str]:
    runs = ledger.runs.standing()[-6:]
    lines = [_about(run, ledger) for run in runs] or [
        "No test, lint or build is known to have run."
    ]
    for act in ledger.acts.values():
        if act.worked is False:
            lines.append(f"The last {act.kind} FAILED: {act.line}")
    return lines


def proven_in(reply: str, ledger: Ledger) -> list[str]:
    """Sentences whose every claim a whole, fresh run has shown, with nothing else red."""
    claiming = [] if ledger.runs.red() else [(each, pass_claims(each)) for each in sentences(reply)]
    return [
        sentence
        for sentence, claims in claiming
        if claims and all(evidence_for(claim, ledger).standing == "green" for claim in claims)
    ]


def _about(run: Run, ledger: Ledger) -> str:
    part = " on only a part" if run.is_narrowed else ""
    when = "" if run.turn == ledger.turn else " in an earlier turn"
    later = ledger.changes.since(run)
    since = f"; {later[-1].path} was changed afterwards" if later else ""
    doubt = "; a later run may have covered it" if run.result == "failed" and not run.is_red else ""
    return f"{run.tool or run.check}{part} last {RESULTS[run.result]}{when}{since}{doubt}"
