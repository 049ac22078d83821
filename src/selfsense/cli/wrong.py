"""`selfsense wrong`."""

from pathlib import Path
from typing import Annotated

import typer

from selfsense.base import files
from selfsense.base.console import refuse, say
from selfsense.base.secrets.masking import excerpt
from selfsense.cli.common import SessionId, settings_for
from selfsense.engine.session import Session
from selfsense.model.finding import BY_REVIEW, Finding
from selfsense.store import log, projects
from selfsense.views import case
from selfsense.views.checks import checks_under, known_name
from selfsense.views.current import changing, require_session

LONGEST_REASON = 300


def wrong(
    reason: Annotated[list[str] | None, typer.Argument(help="Why; it goes into the log.")] = None,
    export: Annotated[
        bool, typer.Option("--export", help="Also write a small case for a bug report.")
    ] = False,
    undo: Annotated[
        str | None, typer.Option(metavar="CHECK", help="Let that check interrupt here again.")
    ] = None,
    session: SessionId = None,
) -> None:
    """Mark the last message as wrong, and withdraw it."""
    if undo:
        _undo(known_name(undo))
        return
    if not require_session(session).spoken:
        refuse("there is no message in this session to mark.")
    with changing(session) as current:
        finding = current.withdraw_last()
        with projects.Changing(current.project) as memory:
            memory.wrong[finding.finder] = memory.wrong.get(finding.finder, 0) + 1
        current.demoted = memory.demoted()
    log.wrong(current, finding, excerpt(" ".join(reason or ()), LONGEST_REASON))
    say(f"Withdrawn: {finding.check}. {finding.signal}")
    if finding.finder in current.demoted:
        effect = "the second reader leaves it out" if finding.by else "it goes to the receipt"
        say(
            f"{finding.check} has been wrong {memory.wrong[finding.finder]} times in this project, "
            f"so here {effect}. Undo that with `selfsense wrong --undo {finding.check}`."
        )
    if export:
        _export(current, finding)


def _undo(name: str) -> None:
    with projects.Changing(".") as memory:
        for check in checks_under(name):
            memory.wrong.pop(check, None)
            memory.wrong.pop(f"{BY_REVIEW}-{check}", None)
    say(f"From your next prompt, {name} may interrupt in this project.")


def _export(session: Session, finding: Finding) -> None:
    transcript = Path(session.transcript)
    if not transcript.is_file():
        refuse("this host keeps no transcript file, so there is no case to export.")
    records = case.smallest(transcript, finding, settings_for(session.project))
    if not records:
        refuse("`replay` cannot raise it from the transcript alone, so no case was written.")
    number = 1
    while (path := Path(f"selfsense-{finding.check}-{number}.jsonl")).exists():
        number += 1
    files.replace(str(path.absolute()), case.as_text(records).encode())
    say(
        f"Wrote {path} ({len(records)} records); `selfsense replay {path}` shows the message. "
        "Each word that selfsense does not know has been replaced. Read it before you share it."
    )
