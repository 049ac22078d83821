"""`selfsense demo`: the real checks, on a made-up session and in a scratch repository."""

import os
import shutil
import subprocess
import tempfile
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import fill, indent

from selfsense.base.console import say
from selfsense.base.system import MINUTE
from selfsense.commands import dashboard, restore
from selfsense.commands.options import command
from selfsense.config.schema import Settings
from selfsense.engine import messages
from selfsense.engine.policy import advance
from selfsense.engine.session import Session
from selfsense.ledger.events import Calls, Prompt
from selfsense.parse.tool_use import ToolUse, describe
from selfsense.report.replay import Replay
from selfsense.reservoir import reading
from selfsense.workspace.watch import Watch

STORY = Path(__file__).with_name("demo.jsonl")
NOTES = "docs/visits.md"
SCRIPT = "tidy_docs.py"
WIDTH = 100
# The second block is what switches the advisory on.
HARNESS = """\
## Cognitive states
- loop_attempts: 4
- fatigue_medium: 80%
## Cognitive reservoir
- span_minutes: 120"""


@command("demo")
def run(options: Namespace) -> None:
    """Show what selfsense says, on a made-up session."""
    said = _said_in_the_story()
    if shutil.which("git"):
        with _scratch_repository() as project:
            said |= {"advisory": _advisory(project), "rescue": _rescue(project)}
    parts = (
        ("1. THE SIX COGNITIVE STATES. A test keeps failing, so the agent is told:", "retry-loop"),
        ("The context fills up, and you are told:", "context for you"),
        ("2. THE FIVE SENSES. The agent claims a pass, and is sent back:", "false-claim"),
        ("`selfsense dashboard` then shows:", "dashboard"),
        ("3. THE RESERVOIR, after `/reservoir on` and three hours of commits:", "advisory"),
        ("4. HARNESS.md holds every threshold:", "harness"),
        (f"5. AND MORE. Your work back, after the agent ran `python {SCRIPT}`:", "rescue"),
        ("The receipt, when a turn ends:", "receipt"),
        ("Your rules:", "house-rule signal"),
        ("The handoff, for the next session or after a compaction. It begins:", "handoff"),
    )
    for heading, name in parts:
        say(f"{heading}\n\n{_set_off(said.get(name, '(This needs git.)'))}\n")
    say("The second reader is your own model, so it is not shown here: `selfsense review on`.")
    say("Next, try your own sessions: selfsense report")


def _set_off(text: str) -> str:
    lines = text.replace(messages.QUOTATION_NOTE, "").strip().splitlines()
    wrapped = [fill(line, WIDTH - 4, subsequent_indent="   ") for line in lines]
    return indent("\n".join(wrapped), "    ")


def _said_in_the_story() -> dict[str, str]:
    """The first message of each kind."""
    replay = Replay(STORY, Settings())
    said: dict[str, str] = {"harness": HARNESS}
    for _, outcome in replay.steps():
        for finding in (each for each in outcome.findings if each.spoken):
            said.setdefault(finding.check, messages.for_model(finding))
            said.setdefault(f"{finding.check} for you", messages.for_person(finding))
            said.setdefault(f"{finding.check} signal", finding.signal)
        if outcome.continues:
            box = dashboard.box(dashboard.summary(replay.session, replay.settings))
            said["dashboard"] = box[: box.rindex("┘") + 1]
        if outcome.receipt:
            said["receipt"] = outcome.receipt
        if outcome.restores:
            said["handoff"] = "\n".join(outcome.to_model.splitlines()[1:4])
    return said


@contextmanager
def _scratch_repository() -> Iterator[Path]:
    """With a state folder of its own, and none of your settings for git."""
    start, environment = os.getcwd(), dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "shop").resolve()
        (project / NOTES).parent.mkdir(parents=True)
        for name in [name for name in environment if name.startswith("GIT_")]:
            del os.environ[name]
        os.environ.update(SELFSENSE_HOME=os.path.join(folder, "state"), GIT_CONFIG_NOSYSTEM="1")
        os.environ.update(HOME=folder, XDG_CONFIG_HOME=folder)
        os.chdir(project)
        try:
            _git("init")
            _git("config", "user.name", "You")
            _git("config", "user.email", "you@example.com")
            yield project
        finally:
            os.chdir(start)
            os.environ.clear()
            os.environ.update(environment)


def _git(*words: str) -> None:
    subprocess.run(["git", *words], capture_output=True, check=True)


def _advisory(project: Path) -> str:
    now = int(time.time())
    for minutes_ago in range(200, -1, -40):
        date = f"@{now - minutes_ago * MINUTE} +0000"
        _git("commit", "--allow-empty", "--message", "Approve a change", "--date", date)
    return reading.advisory(reading.take(str(project), Settings().reservoir))


def _rescue(project: Path) -> str:
    session, settings = Session(), Settings()
    watch = Watch(str(project.with_name("views")), "demo", ".", True)
    (project / NOTES).write_text("".join(f"Visit {n}: asked about invoices\n" for n in range(60)))
    (project / SCRIPT).write_text(f"import os\nos.remove({NOTES!r})\n")
    watch.at_rest(watch.cover(["."]), is_new_turn=True)
    advance(session, [Prompt(text="Tidy up the docs folder")], settings)
    (project / NOTES).unlink()
    use = ToolUse(kind="shell", target=f"python {SCRIPT}", has_exit_code=True)
    call = describe(use, str(project))
    found = watch.after([call], None, str(project))
    outcome = advance(session, [*found, Calls(calls=[call])], settings)
    answer = restore.answer_to([NOTES], only_diff=False, everything=False, version=None)
    return "\n".join(
        [outcome.to_person, f"$ selfsense restore {NOTES}", *answer.lines, *answer.refusals]
    )
