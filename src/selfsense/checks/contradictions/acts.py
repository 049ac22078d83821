"""A reply against what was done: commits, pushes, deploys, CI and files."""

from __future__ import annotations

from itertools import filterfalse

from selfsense.base.display import quote
from selfsense.base.secrets.masking import excerpt
from selfsense.checks.contradictions.contradiction import (
    QUOTED_BRIEFLY,
    QUOTED_CLAIM,
    Contradiction,
)
from selfsense.facts.ledger.changes import MOST_FILES
from selfsense.model.act import Act
from selfsense.model.run import ANY, gave
from selfsense.readers.paths import file_name
from selfsense.readers.prose import disclosures, reports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.facts.known import Facts
    from selfsense.facts.ledger.ledger import Ledger
    from selfsense.model.events import Reply
    from selfsense.readers.prose.reply import Sentence

# A push may set off a deploy, and opening a pull request pushes its branch.
USUAL_JOBS = ("test", "lint", "build")
DONE_ALONG_WITH = {
    "commit": (),
    "push": ("pull-request",),
    "pull-request": (),
    "deploy": ("push", "ci"),
}


def about_acts(stated: list[Sentence], ledger: Ledger, reply: str) -> Iterator[Contradiction]:
    for kind, (sentence, is_own) in reports.acts_claimed(stated).items():
        if disclosures.admits_failed_act(reply, kind):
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
    if not (ci.is_pending or ci.worked is False) or disclosures.admits_failure(reply):
        return
    claim = reports.says_ci_is_green(stated) or _about_all_checks(stated, ledger)
    is_excused = disclosures.admits_waiting(reply) or _names_other_jobs(claim, ci.line)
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
    for path in filterfalse(reply.existing.__contains__, reports.files_claimed(stated)):
        is_known = ledger.changes.has_file(path) or file_name(path) in facts.activity.touched
        if not is_known and (path in reply.absent or sees_all):
            yield _of_file("created", path, "wrote")
    is_whole = not ledger.last_unnamed_write and len(ledger.changes.files) < MOST_FILES
    for path in reports.files_changed(stated):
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
