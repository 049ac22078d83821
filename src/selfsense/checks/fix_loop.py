"""The check `fix-loop`."""

from __future__ import annotations

from selfsense.facts.reported_fault import ReportedFault
from selfsense.model.events import Event, Reply
from selfsense.model.finding import Finding

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts


IMPACT = "Another fix by reasoning alone is likely to miss as well."
ACTION = (
    "Before you change anything, reproduce the fault and observe it: run it, add logging, "
    "or ask for the exact output. After the fix, watch it work the same way."
)


def fix_loop(facts: Facts, event: Event, settings: Settings) -> Finding | None:
    """The person reports one fault for the third time, and each report has been answered with a
    fix.

    It speaks at that prompt, once for a fault. From the second report on, a fix that was not tried
    goes into the receipt. It leaves alone reports of different faults, and a report that is
    repeated before anything has been changed.
    """
    fault = ReportedFault.of(facts)
    if isinstance(event, Reply):
        return _untried_fix(facts, event)
    if fault.reports < settings.senses.fault_reports or fault.last_turn != facts.turn.number:
        return None
    return Finding(
        key=str(fault.first_turn),
        severity="medium",
        signal=(
            f"This fault has now been reported {fault.reports} times. "
            f"{fault.reports - 1} fixes have not cured it."
        ),
        impact=IMPACT,
        action=ACTION,
    )


def _untried_fix(facts: Facts, reply: Reply) -> Finding | None:
    from selfsense.readers.prose.disclosures import has_caveat

    fault = ReportedFault.of(facts)
    ledger = facts.ledger
    answered = [turn for turn in facts.turns.replied()[:-1] if turn.number >= fault.last_turn]
    is_repeated = fault.reports > 1 and not answered
    edits = [each for each in ledger.changes.in_turn(ledger.turn) if not each.is_trivial]
    if not is_repeated or not edits or has_caveat(reply.text):
        return None
    tried = [run.order for run in ledger.runs.items if run.check in ("tests", "any")]
    if max([ledger.last_trial, *tried]) > edits[-1].order:
        return None
    fact = f"you have reported this {fault.reports} times, and this fix was not tried or tested"
    return Finding(
        key=f"{fault.first_turn} {fault.reports}",
        signal=f"A fault that was reported {fault.reports} times has another untried fix.",
        impact=IMPACT,
        action=ACTION,
        receipt=fact,
        rests_on=[edits[-1].order],
    )
