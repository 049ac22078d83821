"""`selfsense demo`: a made-up session, and a real rescue in a repository that is made for it."""

import os
import shutil
import subprocess
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

from selfsense.base.console import say
from selfsense.commands import restore
from selfsense.commands.options import command
from selfsense.commands.replay import Summary, rows_and_totals, what_was_said
from selfsense.config.schema import Settings
from selfsense.engine.messages import QUOTATION_NOTE
from selfsense.engine.policy import advance
from selfsense.engine.session import Session
from selfsense.ledger.events import Calls, Prompt
from selfsense.parse.tool_use import ToolUse, describe
from selfsense.report.replay import Replay
from selfsense.workspace.watch import Watch

STORY = Path(__file__).with_name("demo.jsonl")
NEXT_STEP = "Next, try your own sessions: selfsense report"


@command("demo")
def run(options: Namespace) -> None:
    """Replay a made-up session in which things go wrong."""
    summary = Summary()
    say("A made-up Claude Code session, and what selfsense says during it.\n")
    for row in rows_and_totals(Replay(STORY, Settings())):
        summary.add(row)
        if row["kind"] == "turn":
            say(f"> {row['prompt']}\n")
        elif said := what_was_said(row):
            _show(said)
    say(summary.text() + "\n")
    if shutil.which("git"):
        say("And a rescue, in a scratch repository with notes of yours that are not committed.\n")
        for done, said in story():
            say(f"{done}\n")
            if said:
                _show(said)
    say(NEXT_STEP)


def _show(said: str) -> None:
    say(indent(said.replace(QUOTATION_NOTE, ""), "    ") + "\n")


REQUEST = "Tidy up the docs folder"
NOTES = "docs/visits.md"
SCRIPT = "tidy_docs.py"
COMMAND = f"python {SCRIPT}"


def story() -> Iterator[tuple[str, str]]:
    """Each step: what is typed or done, and what selfsense then says. Raises OSError."""
    start = os.getcwd()
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "shop").resolve()
        (project / NOTES).parent.mkdir(parents=True)
        subprocess.run(["git", "-C", project, "init"], capture_output=True)
        os.chdir(project)
        environment = dict(os.environ)
        os.environ["SELFSENSE_HOME"] = os.path.join(folder, "state")  # for its restore points
        try:
            yield from _steps(project, Watch(os.path.join(folder, "views"), "demo", ".", True))
        finally:
            os.chdir(start)
            os.environ.clear()
            os.environ.update(environment)


def _steps(project: Path, watch: Watch) -> Iterator[tuple[str, str]]:
    session, settings = Session(), Settings()
    (project / NOTES).write_text(
        "".join(f"Visit {n}: asked about invoices\n" for n in range(1, 61))
    )
    (project / SCRIPT).write_text(f"import os\nos.remove({NOTES!r})\n")
    watch.at_rest(watch.cover(["."]), is_new_turn=True)
    advance(session, [Prompt(text=REQUEST)], settings)
    yield f"> {REQUEST}", ""
    (project / NOTES).unlink()
    call = describe(ToolUse(kind="shell", target=COMMAND, has_exit_code=True), str(project))
    found = watch.after([call], None, str(project))
    outcome = advance(session, [*found, Calls(calls=[call])], settings)
    yield f"The agent runs `{COMMAND}`.", f"{outcome.to_model}\nTo the person: {outcome.to_person}"
    answer = restore.answer_to([NOTES], only_diff=False, everything=False, version=None)
    yield f"$ selfsense restore {NOTES}", "\n".join(answer.lines + answer.refusals)
