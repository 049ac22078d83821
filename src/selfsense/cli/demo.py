"""`selfsense demo`."""

from textwrap import indent

from selfsense.base import bundle
from selfsense.base.console import say
from selfsense.cli.replay import Summary, rows_and_totals, what_was_said
from selfsense.config.schema import Settings
from selfsense.engine.messages import QUOTATION_NOTE
from selfsense.views.replay import Replay

SESSION = bundle.PACKAGE / "views" / "demo.jsonl"
NEXT_STEP = "Next, try your own sessions: selfsense report"


def demo() -> None:
    """Replay a made-up session in which things go wrong."""
    summary = Summary()
    say("A made-up Claude Code session, and what selfsense says during it.\n")
    for row in rows_and_totals(Replay(SESSION, Settings())):
        summary.add(row)
        if row["kind"] == "turn":
            say(f"> {row['prompt']}\n")
        elif said := what_was_said(row):
            say(indent(said.replace(QUOTATION_NOTE, ""), "    ") + "\n")
    say(f"{summary.text()}\n\n{NEXT_STEP}")
