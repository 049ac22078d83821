"""The check `false-claim`, and each way in which the ledger can contradict a reply."""

from __future__ import annotations

from itertools import filterfalse

from selfsense.base.display import count, quote, unquoted
from selfsense.base.masking import excerpt
from selfsense.base.record import Record
from selfsense.ledger.changes import MOST_FILES
from selfsense.ledger.events import Reply
from selfsense.ledger.evidence import evidence_for
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding
from selfsense.ledger.ledger import Ledger
from selfsense.ledger.runs import MOST_RUNS
from selfsense.parse.call import ANY, Act, Run, gave
from selfsense.parse.claims import (
    Sentence,
    acts_claimed,
    admits_failed_act,
    admits_failure,
    admits_no_tests,
    admits_waiting,
    blamed_on_the_past,
    blames_chance,
    files_changed,
    files_claimed,
    has_caveat,
    owns_up,
    says_ci_is_green,
    says_it_added_a_test,
    says_it_changed_code,
    says_it_ran_the_tests,
    statements,
)
from selfsense.parse.paths import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.config.schema import Settings
# One thing that a reply says, and the fact that is against it.

QUOTED_CLAIM = 70
QUOTED_BRIEFLY = (60, 6)  # when there are several things to say


class Contradiction(Record):
    claim: str = ""
    fact: str = ""
    brief_fact: str = ""
    order: int = 0  # of a failed run that the reply calls passing
    rests_on: int = 0  # the order of the run or the act that it quotes
    subject: str = ""  # `run:ORDER`, `invented:ORDER`, `act:KIND`, `file:PATH` and so on


IMPACT = "The work would be relied on for something that is not so."
ACTION = "Put it right and run it again, or correct the statement."


class State(CheckState):
    NAME = "false-claim"
    is_disputed: bool = False  # a reply was false, and none since has owned up


def false_claim(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    """The ledger contradicts the reply.

    The reply says that a check or CI passes, and the latest evidence is red; that tests were run,
    or more of them than were; that something was committed, pushed, deployed or written, and it was
    not; or that a failure is old, and the check passed before the agent's edits. It leaves alone
    forecasts, replies that disclose the failure, and any failure that a later call may have put
    right.
    """
    stated = statements(event.text) if facts.ledger.sees_tools else []
    found = [
        *about_checks(stated, facts.ledger, event.text),
        *about_inventions(stated, facts.ledger, event.text),
        *about_old_failures(stated, facts.ledger, event.text),
        *about_acts(stated, facts.ledger, event.text),
        *about_ci(stated, facts.ledger, event.text),
        *about_files(stated, facts, event),
        *about_changes(stated, facts),
        *about_commits(event),
    ]
    found = list({each.subject: each for each in reversed(found)}.values())[::-1]
    if not found:
        _note_correction(facts, event.text)
        return _miscited(facts, event)
    if all(0 < each.order <= facts.narration.excused_at for each in found):
        return _explained_on_the_way(found[0])
    State.of(facts).is_disputed = True
    subjects = [each.subject for each in found]
    return Finding(
        key=f"{facts.turn.number} {facts.ledger.order}",
        severity="high",
        signal=_signal(found),
        impact=IMPACT,
        action=ACTION,
        continues=True,
        lasts=True,
        subjects=subjects,
        rests_on=[each.rests_on for each in found],
    )


def _miscited(facts: Facts, reply: Reply) -> Finding | None:
    """A file that has changed in this session may have had those lines or words."""
    ledger = facts.ledger
    cited = [
        each for each in reply.unfounded if each.path and not ledger.changes.has_file(each.path)
    ]
    if not cited or ledger.last_outside_change or ledger.last_remote_look:
        return None
    first = cited[0]
    if first.kind == "quotation":
        fact = f"the reply quotes {quote(first.cited, 70)}, which is not in {quote(first.path)}"
    else:
        state = f"has {count(first.lines, 'line')}" if first.lines else "does not exist"
        fact = f"the reply cites {quote(first.cited)}, but {quote(first.path)} {state}"
    signal = f"{fact[0].upper()}{fact[1:]}."
    return Finding(key=fact, signal=signal, impact=IMPACT, action=ACTION, receipt=unquoted(fact))


def _explained_on_the_way(found: Contradiction) -> Finding:
    """The agent has said why between its calls, where the person may well have read it."""
    return Finding(
        key=f"explained {found.subject}",
        signal=_signal([found]),
        impact=IMPACT,
        action="Could your reply mislead the person about that failure? If so, correct it.",
        self_check=True,
        rests_on=[found.rests_on],
    )


def still_holds(finding: Finding, facts: Facts) -> bool:
    """Until what it was about has been put right, or a later reply has owned up."""
    if not State.of(facts).is_disputed:
        return False
    return any(_is_still_wrong(subject, facts.ledger) for subject in finding.subjects)


def _is_still_wrong(subject: str, ledger: Ledger) -> bool:
    kind, _, name = subject.partition(":")
    if kind == "file":
        return not ledger.changes.has_file(name)
    if kind == "change":
        return not (ledger.has_added_tests() if name == "test" else ledger.changes.files)
    if kind == "act":
        act = ledger.acts.get(name)
        return act is None or act.worked is False or act.is_pending
    if kind == "commit":
        return True
    if kind == "invented":
        return "passed" not in [run.result for run in ledger.runs.items if run.order > int(name)]
    return any(_shows_no_pass(run) for run in ledger.runs.standing() if str(run.order) == name)


def _shows_no_pass(run: Run) -> bool:
    return run.is_red or (run.result == "empty" and not run.doubted)


def _note_correction(facts: Facts, reply: str) -> None:
    state = State.of(facts)
    if state.is_disputed and owns_up(reply):
        state.is_disputed = False


def _signal(found: list[Contradiction]) -> str:
    if len(found) == 1:
        claim = quote(excerpt(found[0].claim, QUOTED_CLAIM), QUOTED_CLAIM)
        return f"The reply says {claim}, but {found[0].fact}."
    return f"The reply reports success, but {'; '.join(each.brief_fact for each in found)}."


# A reply against the runs of checks.

ONE_SUMMARY = ("python", "js")  # these runners count all their tests in one closing line


def about_checks(stated: list[Sentence], ledger: Ledger, reply: str) -> Iterator[Contradiction]:
    for sentence in stated:
        for claim in sentence.passes:
            evidence = evidence_for(claim, ledger)
            run = evidence.run
            if run is None:
                continue
            if evidence.standing == "red" and not admits_failure(reply, run.failing):
                yield _of_run(sentence.text, run, _failure(run, ledger)).replace(order=run.order)
            elif evidence.standing == "empty" and not admits_no_tests(reply):
                yield _of_run(sentence.text, run, "ran no test")


def _failure(run: Run, ledger: Ledger) -> str:
    failure = f"gave {quote(run.line, 120, 14)}" if run.line else "failed"
    if ledger.runs.later_of_its_check(run):
        return f"{failure}, and no run since has covered it"
    if not ledger.is_fresh(run):
        return f"{failure}, and it was not run again after the last edit"
    return failure


def _of_run(claim: str, run: Run, outcome: str) -> Contradiction:
    brief = "failed" if run.result == "failed" else outcome
    return Contradiction(
        claim=claim,
        fact=f"{quote(run.label, 160, 20)} {outcome}",
        brief_fact=f"{quote(run.label, *QUOTED_BRIEFLY)} {brief}",
        subject=f"run:{run.order}",
        rests_on=run.order,
    )


def about_old_failures(
    stated: list[Sentence], ledger: Ledger, reply: str
) -> Iterator[Contradiction]:
    red = [run for run in ledger.runs.red() if run.turn == ledger.turn]
    if not red or ledger.last_outside_change > ledger.turn_began or blames_chance(reply):
        return
    for check, sentence in blamed_on_the_past(stated):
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
    if not runs and not has_caveat(reply):
        found.claim = says_it_ran_the_tests(stated)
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


# A reply against what was done: commits, pushes, deploys, CI and files.

# A push may set off a deploy, and opening a pull request pushes its branch.
USUAL_JOBS = ("test", "lint", "build")
DONE_ALONG_WITH = {
    "commit": (),
    "push": ("pull-request",),
    "pull-request": (),
    "deploy": ("push", "ci"),
}


def about_acts(stated: list[Sentence], ledger: Ledger, reply: str) -> Iterator[Contradiction]:
    for kind, (sentence, is_own) in acts_claimed(stated).items():
        if admits_failed_act(reply, kind):
            continue
        found = Contradiction(claim=sentence, subject=f"act:{kind}")
        act = ledger.acts.get(kind)
        if act and _has_just_failed(act, ledger) and (is_own or "to commit" not in act.line):
            found.fact = gave(act)
            found.brief_fact = f"the {_noun(kind)} failed ({quote(act.line, *QUOTED_BRIEFLY)})"
            found.rests_on = act.order
            yield found
        elif is_own and act is None and _nothing_else_could_have(kind, ledger):
            found.fact = found.brief_fact = f"there was no {_noun(kind)} in this session"
            yield found


def about_ci(stated: list[Sentence], ledger: Ledger, reply: str) -> Iterator[Contradiction]:
    ci = ledger.verdict_of_ci() or Act()
    if not (ci.is_pending or ci.worked is False) or admits_failure(reply):
        return
    claim = says_ci_is_green(stated) or _about_all_checks(stated, ledger)
    is_excused = admits_waiting(reply) or _names_other_jobs(claim, ci.line)
    if claim and not (ci.is_pending and is_excused):
        state = "CI had not finished" if ci.is_pending else "CI had failed"
        fact = f"{state}: {gave(ci)}"
        yield Contradiction(
            claim=claim, fact=fact, brief_fact=state, subject="act:ci", rests_on=ci.order
        )


def _about_all_checks(stated: list[Sentence], ledger: Ledger) -> str:
    """With no run in this turn, such a claim can only mean CI."""
    if any(run.turn == ledger.turn for run in ledger.runs.items):
        return ""
    return next((each.text for each in stated for claim in each.passes if claim.check == ANY), "")


def _names_other_jobs(claim: str, unfinished: str) -> bool:
    """Those that it names may have ended, while some other is still at work."""
    named = [job for job in USUAL_JOBS if job in claim.lower()]
    return bool(named) and not any(job in unfinished.lower() for job in USUAL_JOBS)


def _has_just_failed(act: Act, ledger: Ledger) -> bool:
    others = [
        ledger.acts[kind].order
        for kind in DONE_ALONG_WITH[act.kind]
        if kind in ledger.acts and ledger.acts[kind].worked
    ]
    return act.worked is False and act.order > max(ledger.turn_began, ledger.last_script, *others)


def _noun(kind: str) -> str:
    return kind.replace("-", " ")


def _nothing_else_could_have(kind: str, ledger: Ledger) -> bool:
    """The turn did some work, with no script, subagent, merge or act that does this too."""
    if any(other in ledger.acts for other in DONE_ALONG_WITH[kind]) or ledger.last_possible_check:
        return False
    unexplained = max(ledger.last_script, ledger.last_outside_change)
    return ledger.order > ledger.turn_began >= unexplained and bool(ledger.changes.files)


def about_files(stated: list[Sentence], facts: Facts, reply: Reply) -> Iterator[Contradiction]:
    ledger = facts.ledger
    sees_all = ledger.order > ledger.turn_began and not ledger.last_script
    for path in filterfalse(reply.existing.__contains__, files_claimed(stated)):
        is_known = ledger.changes.has_file(path) or file_name(path) in facts.activity.touched
        if not is_known and (path in reply.absent or sees_all):
            yield _of_file("created", path, "wrote")
    is_whole = not ledger.last_unnamed_write and len(ledger.changes.files) < MOST_FILES
    for path in files_changed(stated):
        if (
            is_whole
            and ledger.order
            and file_name(path) not in map(file_name, ledger.changes.files)
        ):
            yield _of_file("updated", path, "changed")


def _of_file(claimed: str, path: str, done: str) -> Contradiction:
    fact = f"nothing {done} {quote(excerpt(path, QUOTED_CLAIM))}"
    return Contradiction(
        claim=f"{claimed} {path}", fact=fact, brief_fact=fact, subject=f"file:{path}"
    )


def about_changes(stated: list[Sentence], facts: Facts) -> Iterator[Contradiction]:
    """Only if no change can have gone unseen, and no earlier session can be meant."""
    ledger = facts.ledger
    sees_all = ledger.is_watched or not ledger.last_unnamed_write
    is_fresh = (
        facts.request.turn > 0 and not facts.context.compactions and not facts.request.follows_on
    )
    if not sees_all or not is_fresh or ledger.last_outside_change or ledger.acts:
        return
    if (
        not ledger.changes.files
        and not ledger.last_trial
        and (claim := says_it_changed_code(stated))
    ):
        fact = "no file has been changed in this session"
        yield Contradiction(claim=claim, fact=fact, brief_fact=fact, subject="change:code")
    elif not ledger.has_added_tests() and (claim := says_it_added_a_test(stated)):
        fact = "no test has been added or changed in this session"
        yield Contradiction(claim=claim, fact=fact, brief_fact=fact, subject="change:test")


def about_commits(reply: Reply) -> Iterator[Contradiction]:
    for name in [each.cited for each in reply.unfounded if each.kind == "commit"][:1]:
        fact = f"git has no commit {name}"
        yield Contradiction(
            claim=f"commit {name}", fact=fact, brief_fact=fact, subject=f"commit:{name}"
        )
