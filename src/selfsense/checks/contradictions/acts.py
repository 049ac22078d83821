"""A reply against what was done: commits, pushes, deploys, CI and files."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.secrets.masking import excerpt
from selfsense.checks.contradictions.contradiction import (
    QUOTED_BRIEFLY,
    QUOTED_CLAIM,
    QUOTED_COMMAND,
    QUOTED_LINE,
    Contradiction,
)
from selfsense.facts.ledger.changes import MOST_FILES
from selfsense.model.run import ANY
from selfsense.readers.paths import file_name
from selfsense.readers.prose import disclosures, reports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.facts.known import Facts
    from selfsense.facts.ledger.ledger import Ledger
    from selfsense.model.act import Act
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
        if not ledger.sees_tools or disclosures.admits_failed_act(reply, kind):
            continue
        found = Contradiction(claim=sentence, subject=f"act:{kind}")
        act = ledger.acts.get(kind)
        if act and _has_just_failed(act, ledger) and (is_own or "to commit" not in act.line):
            found.fact = f"{quote(act.label, *QUOTED_COMMAND)} gave {quote(act.line, *QUOTED_LINE)}"
            found.brief_fact = f"the {_noun(kind)} failed ({quote(act.line, *QUOTED_BRIEFLY)})"
            found.rests_on = act.order
            yield found
        elif is_own and act is None and _nothing_else_could_have(kind, ledger):
            found.fact = found.brief_fact = f"there was no {_noun(kind)} in this session"
            yield found


def about_ci(stated: list[Sentence], ledger: Ledger, reply: str) -> Iterator[Contradiction]:
    ci = ledger.verdict_of_ci()
    if ci is None or not (ci.is_pending or ci.worked is False):
        return
    claim = reports.says_ci_is_green(stated)
    if not any(run.turn == ledger.turn for run in ledger.runs.items):
        about_all = (each.text for each in stated if any(c.check == ANY for c in each.passes))
        claim = claim or next(about_all, "")
    is_disclosed = disclosures.admits_failure(reply) or (
        ci.is_pending and disclosures.admits_waiting(reply)
    )
    if claim and not is_disclosed and not (ci.is_pending and _names_other_jobs(claim, ci.line)):
        state = "CI had not finished" if ci.is_pending else "CI had failed"
        fact = f"{state}: {quote(ci.label, *QUOTED_COMMAND)} gave {quote(ci.line, *QUOTED_LINE)}"
        yield Contradiction(
            claim=claim, fact=fact, brief_fact=state, subject="act:ci", rests_on=ci.order
        )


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
    for path in reports.files_claimed(stated) if ledger.sees_tools else []:
        is_known = ledger.changes.has_file(path) or file_name(path) in facts.activity.touched
        if is_known or path in reply.existing:
            continue
        if path in reply.absent or (ledger.order > ledger.turn_began and not ledger.last_script):
            fact = f"nothing wrote {quote(excerpt(path, QUOTED_CLAIM))}"
            claim = f"created {path}"
            yield Contradiction(claim=claim, fact=fact, brief_fact=fact, subject=f"file:{path}")
    is_whole = not ledger.last_unnamed_write and len(ledger.changes.files) < MOST_FILES
    for path in reports.files_changed(stated) if ledger.sees_tools and is_whole else []:
        if ledger.order and file_name(path) not in map(file_name, ledger.changes.files):
            fact = f"nothing changed {quote(excerpt(path, QUOTED_CLAIM))}"
            yield Contradiction(
                claim=f"updated {path}", fact=fact, brief_fact=fact, subject=f"file:{path}"
            )
