"""`selfsense replay`."""

from collections import Counter
from collections.abc import Iterator

import typer

from selfsense.base.console import REFUSED, say, say_json
from selfsense.base.display import count
from selfsense.cli.common import AsJson
from selfsense.cli.reading import Reading, Sources
from selfsense.model.finding import TITLES
from selfsense.views.replay import Replay, Row


def replay(paths: Sources, as_json: AsJson = False) -> None:
    """Show what would have been said in recorded sessions."""
    reading, summary = Reading(paths, rows_and_totals), Summary()
    for row in reading:
        summary.add(row)
        if as_json and row["kind"] in ("turn", "finding"):
            say_json(row)
        elif not as_json and "message" in row:
            person = f"\nTo the person: {row['notice']}" if "notice" in row else ""
            say(f"{row['file']}:{row['line']}\n{row['message']}{person}\n")
    if summary.totals:
        say(summary.text(), err=as_json)
    raise typer.Exit(0 if reading.complete else REFUSED)


def rows_and_totals(run: Replay) -> Iterator[Row]:
    yield from run.rows()
    yield {
        "kind": "totals",
        "session": 1,
        "tool call": run.calls,
        "damaged line": run.transcript.damaged,
    }


class Summary:
    def __init__(self) -> None:
        self.findings: Counter[tuple[str, bool]] = Counter()
        self.totals: Counter[str] = Counter()

    def add(self, row: Row) -> None:
        if row["kind"] == "finding":
            self.findings[row["rule"], row["spoken"]] += 1
        elif row["kind"] == "turn":
            self.totals["prompt"] += 1
        elif row["kind"] == "totals":
            self.totals.update({noun: number for noun, number in row.items() if noun != "kind"})

    def text(self) -> str:
        counts = ", ".join(
            count(self.totals[noun], noun) for noun in ("session", "prompt", "tool call")
        )
        lines = [f"{counts}; {count(self.totals['damaged line'], 'damaged line')} skipped."]
        table = [(rule, self.findings[rule, True], self.findings[rule, False]) for rule in TITLES]
        rows = [
            f"{rule:24}{spoken:7}{noted:12}" for rule, spoken, noted in table if spoken or noted
        ]
        return "\n".join(
            lines
            + ([f"{'Rule':24}{'Spoken':>7}{'Only noted':>12}", *rows] if rows else ["No findings."])
        )
