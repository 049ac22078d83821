"""`selfsense demo`."""

from selfsense.base import bundle
from selfsense.base.console import say
from selfsense.cli.replay import Summary, rows_and_totals
from selfsense.config.schema import Settings
from selfsense.views.replay import Replay

SESSION = bundle.PACKAGE / "views" / "demo.jsonl"


def demo() -> None:
    """Replay a made-up session in which things go wrong."""
    run, summary = Replay(SESSION, Settings()), Summary()
    say("A made-up Claude Code session, and what selfsense tells the model during it.\n")
    for row in rows_and_totals(run):
        summary.add(row)
        if row["kind"] == "turn":
            say(f"> {row['prompt']}\n")
        elif "message" in row:
            lines = [line for line in row["message"].split("\n") if not line.startswith("(«")]
            lines += [f"To the person: {row['notice']}"] if "notice" in row else []
            say("".join(f"    {line}\n" for line in lines))
    say(
        f"{summary.text()}\n\nNext, try your own sessions: selfsense report ~/.claude/projects --output report.html"
    )
