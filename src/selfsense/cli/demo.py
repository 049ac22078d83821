"""`selfsense demo`."""

import shutil
from argparse import Namespace
from textwrap import indent

from selfsense.base import bundle
from selfsense.base.console import say
from selfsense.cli.replay import Summary, rows_and_totals, what_was_said
from selfsense.cli.session.shared import (
    command,
)
from selfsense.config.schema import Settings
from selfsense.engine.messages import QUOTATION_NOTE
from selfsense.views import rescue
from selfsense.views.replay import Replay

STORY = bundle.PACKAGE / "views" / "demo.jsonl"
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
        for done, said in rescue.story():
            say(f"{done}\n")
            if said:
                _show(said)
    say(NEXT_STEP)


def _show(said: str) -> None:
    say(indent(said.replace(QUOTATION_NOTE, ""), "    ") + "\n")
