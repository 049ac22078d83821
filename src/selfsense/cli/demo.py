"""`selfsense demo`."""

from selfsense import bundle
from selfsense.cli.common import say
from selfsense.cli.replay import Summary
from selfsense.config.schema import Settings
from selfsense.replay import Replay

SESSION = bundle.PACKAGE / "demo.jsonl"


def demo() -> None:
    """Replay a made-up session in which things go wrong."""
    run, summary = Replay(SESSION, Settings()), Summary()
    say("A made-up Claude Code session, and what selfsense tells the model during it.\n")
    for row in run.rows():
        summary.add(row)
        if row["kind"] == "turn":
            say(f"> {row['prompt']}\n")
        elif "message" in row:
            say("".join(f"    {line}\n" for line in row["message"].split("\n") if not line.startswith("(«")))
    summary.close(run)
    say(f"{summary.text()}\n\nNext, try your own sessions: selfsense report ~/.claude/projects --output report.html")
