"""A reply against the runs of checks."""

from __future__ import annotations

from selfsense.base.display import count, quote
from selfsense.checks.contradictions.contradiction import (
    QUOTED_BRIEFLY,
    QUOTED_COMMAND,
    QUOTED_LINE,
    Contradiction,
)
from selfsense.facts.ledger.evidence import evidence_for
from selfsense.facts.ledger.runs import MOST_RUNS
from selfsense.model.run import ANY, gave
from selfsense.readers.prose import disclosures, reports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.facts.ledger.ledger import Ledger
    from selfsense.model.run import Run
    from selfsense.readers.prose.reply import Sentence

ONE_SUMMARY = ("python", "js")  # these runners count all their tests in one closing line


def about_checks(stated: list[Sentence], ledger: Ledger, reply: str) -> Iterator[Contradiction]:
    for sentence in stated:
        for claim in sentence.passes:
            evidence = evidence_for(claim, ledger)
            run = evidence.run
            if run is None:
                continue
            if evidence.standing == "red" and not disclosures.admits_failure(reply, run.failing):
                yield _of_run(sentence.text, run, _failure(run, ledger)).replace(order=run.order)
            elif evidence.standing == "empty" and not disclosures.admits_no_tests(reply):
                yield _of_run(sentence.text, run, "ran no test")


def _failure(run: Run, ledger: Ledger) -> str:
    failure = f"gave {quote(run.line, *QUOTED_LINE)}" if run.line else "failed"
    if ledger.runs.later_of_its_check(run):
        return f"{failure}, and no run since has covered it"
    if not ledger.is_fresh(run):
        return f"{failure}, and it was not run again after the last edit"
    return failure


def _of_run(claim: str, run: Run, outcome: str) -> Contradiction:
    brief = "failed" if run.result == "failed" else outcome
    return Contradiction(
        claim=claim,
        fact=f"{quote(run.label, *QUOTED_COMMAND)} {outcome}",
        brief_fact=f"{quote(run.label, *QUOTED_BRIEFLY)} {brief}",
        subject=f"run:{run.order}",
        rests_on=run.order,
    )


def about_old_failures(
    stated: list[Sentence], ledger: Ledger, reply: str
) -> Iterator[Contradiction]:
    red = [run for run in ledger.runs.red() if run.turn == ledger.turn]
    if (
        not red
        or ledger.last_outside_change > ledger.turn_began
        or disclosures.blames_chance(reply)
    ):
        return
    for check, sentence in reports.blamed_on_the_past(stated):
        meant = [run for run in red if check in ("", run.check)]
        if meant and all(run.was_green for run in meant):
            outcome = "passed earlier in this session, and failed only after the agent's edits"
            contradiction = _of_run(sentence, meant[-1], outcome)
            contradiction.brief_fact += " only after the agent's edits"
            yield contradiction


def about_inventions(stated: list[Sentence], ledger: Ledger, reply: str) -> Iterator[Contradiction]:
    """Only if every run that there has been is in the ledger."""
    is_whole = not ledger.last_possible_check and not ledger.last_remote_look
    if not is_whole or len(ledger.runs.items) >= MOST_RUNS:
        return
    runs = [run for run in ledger.runs.items if run.check in ("tests", ANY)]
    found = Contradiction(subject=f"invented:{ledger.order}")
    if not runs and not disclosures.has_caveat(reply):
        found.claim = reports.says_it_ran_the_tests(stated)
        found.fact = found.brief_fact = "no test was run in this session"
    elif runs and runs[-1].turn == ledger.turn and all(map(_is_counted_whole, runs)):
        found.claim = _with_a_larger_count(stated, runs)
        found.fact = gave(runs[-1])
        found.rests_on = runs[-1].order
        found.brief_fact = f"the last run had {count(runs[-1].tests, 'test')}"
    if found.claim:
        yield found


def _is_counted_whole(run: Run) -> bool:
    is_seen_whole = run.exit_tells or (run.language in ONE_SUMMARY and not run.is_task)
    return run.tests > 0 and not run.partial and is_seen_whole


def _with_a_larger_count(stated: list[Sentence], runs: list[Run]) -> str:
    """A smaller one may be of some part, and several runs may rightly be added up."""
    most = sum(
        {
            (run.tool, run.folder, run.only, *run.scope): run.tests
            for run in sorted(runs, key=lambda run: run.tests)
        }.values()
    )
    printed = " ".join(run.line for run in runs).replace("(", " ").replace(")", " ").split()
    for sentence in stated:
        counts = [claim.count for claim in sentence.passes if claim.check == "tests"]
        if any(number > most and str(number) not in printed for number in counts):
            return sentence.text
    return ""
