"""The ledger contradicts the reply.

The reply says that a check passes, and it failed or ran no test; that something was committed,
pushed, deployed or created, and it was not; or that a failure is old, and the check passed before
the agent's edits. It leaves alone forecasts, denials, and replies that disclose the failure.
"""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.record import Record
from selfsense.base.secrets.masking import excerpt
from selfsense.facts.ledger.evidence import evidence_for
from selfsense.model.events import Reply
from selfsense.model.finding import Finding
from selfsense.readers.paths import file_name
from selfsense.readers.prose import disclosures, reports
from selfsense.readers.prose.reply import statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.ledger.ledger import Ledger
    from selfsense.model.act import Act
    from selfsense.model.run import Run
    from selfsense.readers.prose.reply import Sentence

NAME = "false-claim"
RULE = "confidence-topography"
EVENTS = (Reply,)
KEYS = ()

QUOTED_CLAIM = 70
QUOTED_COMMAND = (160, 20)  # characters and words
QUOTED_LINE = (120, 14)
QUOTED_BRIEFLY = (60, 6)  # when there are several things to say
IMPACT = "The person would rely on something that is not so."
ACTION = "Put it right and run it again, or correct the statement."


class State(Record):
    is_disputed: bool = False  # a reply was false, and none since has owned up


class Contradiction(Record):
    claim: str = ""
    fact: str = ""
    brief_fact: str = ""
    order: int = 0  # of a failed run that the reply calls passing
    subject: str = ""  # `run:ORDER`, `act:KIND` or `file:PATH`


def check(facts: Facts, event: Reply, settings: Settings) -> Finding | None:
    stated = statements(event.text)
    found = [
        *_about_checks(stated, facts.ledger, event.text),
        *_about_old_failures(stated, facts.ledger, event.text),
        *_about_acts(stated, facts.ledger, event.text),
        *_about_files(stated, facts, event),
    ]
    found = list({each.subject: each for each in reversed(found)}.values())[::-1]
    if not found:
        _note_correction(facts, event.text)
        return None
    if all(0 < each.order <= facts.narration.excused_at for each in found):
        return _explained_on_the_way(found[0])
    facts.state_of(NAME, State).is_disputed = True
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
    )


def _explained_on_the_way(found: Contradiction) -> Finding:
    """The agent has said why between its calls, so only the person needs reminding."""
    from selfsense.readers.safe_parts import of_command

    command, _, outcome = found.brief_fact.removeprefix("«").partition("»")
    return Finding(
        key=f"explained {found.subject}",
        signal=_signal([found]),
        impact=IMPACT,
        action=ACTION,
        receipt=f"{of_command(command)}{outcome}, though the reply reports success",
    )


def still_holds(finding: Finding, facts: Facts) -> bool:
    """Until what it was about has been put right, or a later reply has owned up."""
    if not facts.state_of(NAME, State).is_disputed:
        return False
    return any(_is_still_wrong(subject, facts.ledger) for subject in finding.subjects)


def _is_still_wrong(subject: str, ledger: Ledger) -> bool:
    kind, _, name = subject.partition(":")
    if kind == "file":
        return not ledger.changes.has_file(name)
    if kind == "act":
        return name not in ledger.acts or ledger.acts[name].worked is False
    runs = [run for run in ledger.runs.standing() if str(run.order) == name]
    return any(run.is_red or (run.result == "empty" and not run.doubted) for run in runs)


def _note_correction(facts: Facts, reply: str) -> None:
    state = facts.state_of(NAME, State)
    if state.is_disputed and disclosures.owns_up(reply):
        state.is_disputed = False


def _signal(found: list[Contradiction]) -> str:
    if len(found) == 1:
        claim = quote(excerpt(found[0].claim, QUOTED_CLAIM), QUOTED_CLAIM)
        return f"The reply says {claim}, but {found[0].fact}."
    return f"The reply reports success, but {'; '.join(each.brief_fact for each in found)}."


def _about_checks(stated: list[Sentence], ledger: Ledger, reply: str) -> Iterator[Contradiction]:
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
    if any(other.order > run.order and other.check == run.check for other in ledger.runs.items):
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
    )


def _about_old_failures(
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
            outcome = "passed earlier in this session, and failed only after your edits"
            contradiction = _of_run(sentence, meant[-1], outcome)
            contradiction.brief_fact += " only after your edits"
            yield contradiction


def _about_acts(stated: list[Sentence], ledger: Ledger, reply: str) -> Iterator[Contradiction]:
    for kind, (sentence, is_own) in reports.acts_claimed(stated).items():
        if not ledger.sees_tools or disclosures.admits_failed_act(reply, kind):
            continue
        found = Contradiction(claim=sentence, subject=f"act:{kind}")
        act = ledger.acts.get(kind)
        if act and _has_just_failed(act, ledger) and (is_own or "to commit" not in act.line):
            found.fact = f"{quote(act.label, *QUOTED_COMMAND)} gave {quote(act.line, *QUOTED_LINE)}"
            found.brief_fact = f"the {_noun(kind)} failed ({quote(act.line, *QUOTED_BRIEFLY)})"
            yield found
        elif is_own and act is None and _nothing_else_could_have(ledger):
            found.fact = found.brief_fact = f"there was no {_noun(kind)} in this session"
            yield found


def _has_just_failed(act: Act, ledger: Ledger) -> bool:
    return act.worked is False and act.order > max(ledger.turn_began, ledger.last_script)


def _noun(kind: str) -> str:
    return kind.replace("-", " ")


def _nothing_else_could_have(ledger: Ledger) -> bool:
    """The turn did some work, and ran no script, subagent or unknown tool."""
    return ledger.order > ledger.turn_began >= ledger.last_script and bool(ledger.changes.files)


def _about_files(stated: list[Sentence], facts: Facts, reply: Reply) -> Iterator[Contradiction]:
    ledger = facts.ledger
    for path in reports.files_claimed(stated) if ledger.sees_tools else []:
        is_known = ledger.changes.has_file(path) or file_name(path) in facts.activity.touched
        if is_known or path in reply.existing:
            continue
        if path in reply.absent or (ledger.order > ledger.turn_began and not ledger.last_script):
            fact = f"nothing wrote {quote(excerpt(path, QUOTED_CLAIM))}"
            claim = f"created {path}"
            yield Contradiction(claim=claim, fact=fact, brief_fact=fact, subject=f"file:{path}")
