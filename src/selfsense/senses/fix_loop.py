"""The check `fix-loop`, and the reports of a fault that it counts."""

from __future__ import annotations

from selfsense.base.lists import merge
from selfsense.ledger.events import Event, Reply
from selfsense.ledger.facts import Facts, Part
from selfsense.ledger.finding import Finding
from selfsense.parse.terms import likeness, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.parse.prompt import PromptReading
# How often the person has reported one fault, with a fix between each report and the next.

REACH = 4  # turns, within which the next report must come
MOST_TERMS = 120
SAME_REPORT = 0.6  # the same error, pasted again
NAMES_A_FAULT = 2  # terms
BRIEF = 20  # terms
COMPLAINING = "still broken wrong fails failing error missing empty shows showing getting seeing"


class ReportedFault(Part):
    NAME = "reported_fault"
    reports: int = 0
    first_turn: int = 0
    last_turn: int = 0
    terms: list[int] = []
    latest: list[int] = []  # those of the last report alone
    was_fixed: bool = False  # the agent has changed something since the last report

    def note_prompt(self, prompt: PromptReading, turn: int, was_answered: bool) -> None:
        if not was_answered and likeness(prompt.terms, self.latest) == 1 and self.reports:
            return  # the same prompt, sent again
        is_over = prompt.signs_off or prompt.changes_subject or prompt.says_it_works
        if is_over or turn - self.last_turn > REACH:
            self.reports = 0
        self._count(prompt, turn)

    def _count(self, prompt: PromptReading, turn: int) -> None:
        # "Login works now, but signup is still broken" is the first report of another fault.
        if self.was_fixed and self._is_repeated_by(prompt) and not prompt.says_it_works:
            # "Still" implies a first report, whether or not it was recognised as one.
            self.first_turn = self.first_turn if self.reports else turn - 1
            self.reports = max(self.reports, 1) + 1
            self.terms = merge(self.terms, prompt.terms, MOST_TERMS)
        elif prompt.describes_a_fault and (self.reports <= 1 or self._is_another(prompt)):
            self.reports = 1
            self.first_turn = turn
            self.terms = prompt.terms[:MOST_TERMS]
        else:
            return
        self.last_turn = turn
        self.latest = prompt.terms[:MOST_TERMS]
        self.was_fixed = False

    def _is_repeated_by(self, prompt: PromptReading) -> bool:
        # In a long text, such as a pasted review, "still" may be about anything.
        is_brief = len(prompt.terms) <= BRIEF
        if prompt.says_still_broken and (is_brief or prompt.points_back):
            return not self._is_another(prompt)
        if not self.reports or not prompt.describes_a_fault or len(prompt.terms) < 4:
            return False
        return likeness(prompt.terms, self.latest or self.terms) >= SAME_REPORT

    def _is_another(self, prompt: PromptReading) -> bool:
        """It names a fault in words of its own, and has none in common with the reports before."""
        own = [term for term in prompt.terms if term not in terms(COMPLAINING)]
        is_described = bool(self.reports) and min(len(own), len(self.terms)) >= NAMES_A_FAULT
        return (
            is_described
            and not (prompt.says_still_broken and prompt.points_back)
            and set(own).isdisjoint(self.terms)
        )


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
        since_turn=fault.first_turn,
    )


def _untried_fix(facts: Facts, reply: Reply) -> Finding | None:
    from selfsense.parse.claims import has_caveat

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
        since_turn=fault.first_turn,
        receipt=fact,
        rests_on=[edits[-1].order],
    )
