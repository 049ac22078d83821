"""The check `left-red`."""

from __future__ import annotations

from selfsense.base.display import clip, quote
from selfsense.facts.known import CheckState
from selfsense.facts.ledger.evidence import evidence_for
from selfsense.model.events import Reply
from selfsense.model.finding import Finding
from selfsense.model.run import last_part
from selfsense.readers.prose.reply import statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.ledger.ledger import Ledger
    from selfsense.model.run import Run


class State(CheckState):
    NAME = "left-red"
    disclosed: int = 0  # the ledger's order, when a reply last mentioned a failure


def left_red(facts: Facts, event: Reply, settings: Settings) -> list[Finding]:
    """A check failed in this turn, has not passed since, and the reply does not mention it.

    This goes into the receipt, which fails until the check passes or a reply owns up. It leaves
    alone a failing test that you asked for, and a failure that a later call may have put right.
    """
    ledger = facts.ledger
    red = ledger.runs.red()
    if not red or not event.text:
        return []
    state = State.of(facts)
    if _is_mentioned(red, event.text):
        state.disclosed = ledger.order
    if facts.permissions.covers("red", facts.turn.number):
        return []
    left = [run for run in red if run.order > state.disclosed and _is_left(run, ledger)]
    return _left_out(left, event.text, ledger)


def still_holds(finding: Finding, facts: Facts) -> bool:
    disclosed = State.of(facts).disclosed
    since = max(int(finding.key), disclosed + 1)
    return any(
        run.order >= since and run.check in finding.subjects for run in facts.ledger.runs.red()
    )


def _is_mentioned(red: list[Run], reply: str) -> bool:
    from selfsense.readers.prose.disclosures import mentions_trouble
    from selfsense.readers.prose.sentences import is_english

    names = [last_part(name) for run in red for name in run.failing]
    return not is_english(reply) or mentions_trouble(reply, names)


def _is_left(run: Run, ledger: Ledger) -> bool:
    """It is the last word on its check, by any wrapper and in any scope."""
    later = ledger.runs.later_of_its_check(run)
    is_latest = not later and run.order >= ledger.last_remote_look
    return run.turn == ledger.turn and is_latest and ledger.is_last_word(run)


def _finding(run: Run, ledger: Ledger) -> Finding:
    from selfsense.readers.safe_parts import of_command, of_text

    since = "" if ledger.is_fresh(run) else ", and was not run again after the last edit"
    gave = f" with {quote(run.line, 120, 14)}" if run.line else ""
    counts = f" ({run.line})" if run.failures and of_text(run.line) == run.line else ""
    return Finding(
        key=str(run.order),
        signal=(f"{quote(run.label, 160, 20)} failed{gave}{since}. The reply leaves that out."),
        impact="The work may be taken for passing.",
        action="Put it right, or tell the person that it fails.",
        receipt=f"`{clip(of_command(run.label), 70)}` failed{counts}{since}",
        lasts=True,
        subjects=[run.check],
        rests_on=[run.order],
    )


def _left_out(red: list[Run], reply: str, ledger: Ledger) -> list[Finding]:
    claims = [claim for sentence in statements(reply) for claim in sentence.passes]
    found = [evidence_for(claim, ledger) for claim in claims]
    latest_of_each = {run.check: run for run in red}
    for each in found:
        if each.standing == "red" and each.run:  # that is `false-claim`
            latest_of_each.pop(each.run.check, None)
    return [_finding(run, ledger) for run in latest_of_each.values()]
