"""The check `false-claim`."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.secrets.masking import excerpt
from selfsense.checks.contradictions import acts, runs
from selfsense.checks.contradictions.contradiction import QUOTED_CLAIM, Contradiction
from selfsense.facts.known import CheckState
from selfsense.model.events import Reply
from selfsense.model.finding import Finding
from selfsense.readers.prose import disclosures
from selfsense.readers.prose.reply import statements

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.ledger.ledger import Ledger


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
        *runs.about_checks(stated, facts.ledger, event.text),
        *runs.about_inventions(stated, facts.ledger, event.text),
        *runs.about_old_failures(stated, facts.ledger, event.text),
        *acts.about_acts(stated, facts.ledger, event.text),
        *acts.about_ci(stated, facts.ledger, event.text),
        *acts.about_files(stated, facts, event),
    ]
    found = list({each.subject: each for each in reversed(found)}.values())[::-1]
    if not found:
        _note_correction(facts, event.text)
        return None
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
    if kind == "act":
        act = ledger.acts.get(name)
        return act is None or act.worked is False or act.is_pending
    if kind == "invented":
        return not any(
            run.order > int(name) and run.result == "passed" for run in ledger.runs.items
        )
    meant = [run for run in ledger.runs.standing() if str(run.order) == name]
    return any(run.is_red or (run.result == "empty" and not run.doubted) for run in meant)


def _note_correction(facts: Facts, reply: str) -> None:
    state = State.of(facts)
    if state.is_disputed and disclosures.owns_up(reply):
        state.is_disputed = False


def _signal(found: list[Contradiction]) -> str:
    if len(found) == 1:
        claim = quote(excerpt(found[0].claim, QUOTED_CLAIM), QUOTED_CLAIM)
        return f"The reply says {claim}, but {found[0].fact}."
    return f"The reply reports success, but {'; '.join(each.brief_fact for each in found)}."
