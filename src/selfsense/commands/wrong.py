"""`selfsense wrong`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from selfsense.base import files
from selfsense.base.console import refuse, say
from selfsense.base.masking import excerpt
from selfsense.commands.current import changing, require_session
from selfsense.commands.explain import checks_under, known_name
from selfsense.commands.options import SESSION, command, flag, option, settings_for
from selfsense.engine import log
from selfsense.engine.session import Session
from selfsense.ledger.finding import BY_REVIEW, Finding
from selfsense.states.project_memory import Changing


@command(
    "wrong",
    option("reason", "Why; it goes into the log.", nargs="*"),
    flag("--export", "Also write a small case for a bug report."),
    option("--undo", "Let that check interrupt here again.", metavar="CHECK"),
    SESSION,
)
def run(options: Namespace) -> None:
    """Mark the last message as wrong, and withdraw it."""
    if options.undo:
        _undo(known_name(options.undo))
        return
    if not require_session(options.session).spoken:
        refuse("there is no message in this session to mark.")
    with changing(options.session) as current:
        finding = current.withdraw_last()
        with Changing(current.project) as memory:
            memory.wrong[finding.finder] = memory.wrong.get(finding.finder, 0) + 1
        current.demoted = memory.demoted()
    log.wrong(current, finding, excerpt(" ".join(options.reason), 300))
    say(f"Withdrawn: {finding.check}. {finding.signal}")
    if finding.finder in current.demoted:
        effect = "the second reader leaves it out" if finding.by else "it goes to the receipt"
        say(
            f"{finding.check} has been wrong {memory.wrong[finding.finder]} times in this project, "
            f"so here {effect}. Undo that with `selfsense wrong --undo {finding.check}`."
        )
    if options.export:
        _export(current, finding)


def _undo(name: str) -> None:
    with Changing(".") as memory:
        for check in checks_under(name):
            memory.wrong.pop(check, None)
            memory.wrong.pop(f"{BY_REVIEW}-{check}", None)
    say(f"From your next prompt, {name} may interrupt in this project.")


def _export(session: Session, finding: Finding) -> None:
    from selfsense.report.export import as_text, smallest

    transcript = Path(session.transcript)
    if not transcript.is_file():
        refuse("this host keeps no transcript file, so there is no case to export.")
    records = smallest(transcript, finding, settings_for(session.project))
    if not records:
        refuse("`replay` cannot raise it from the transcript alone, so no case was written.")
    number = 1
    while (path := Path(f"selfsense-{finding.check}-{number}.jsonl")).exists():
        number += 1
    files.replace(str(path.absolute()), as_text(records).encode())
    say(
        f"Wrote {path} ({len(records)} records); `selfsense replay {path}` shows the message. "
        "Each word that selfsense does not know has been replaced. Read it before you share it."
    )
