"""`selfsense replay`."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from collections.abc import Iterator

from selfsense.base.console import REFUSED, say, say_json
from selfsense.base.display import count
from selfsense.commands.options import JSON, REVIEW, TRANSCRIPTS, YES, command, settings_for
from selfsense.report.reading import Reading
from selfsense.report.replay import Replay, Row
from selfsense.report.reviews import prepare

JSON_ROWS = ("turn", "finding")
TOTALS = ("session", "prompt", "tool call")


@command(
    "replay",
    TRANSCRIPTS,
    JSON,
    REVIEW,
    YES,
)
def run(options: Namespace) -> int:
    """Show what would have been said in recorded sessions."""
    reading = Reading(options.paths, settings_for("."))
    if options.review:
        prepare(reading, reading.files, options.yes)
    summary = Summary()
    for row in reading.read_all(rows_and_totals):
        summary.add(row)
        _show(row, options.json)
    if summary.totals:
        say(summary.text(), err=options.json)
    return 0 if reading.complete else REFUSED


def _show(row: Row, as_json: bool) -> None:
    if row["kind"] == "fault":
        place = f"{row['file']}:{row['line']}"
        say(f"selfsense: {place}: a fault in {row['part']}: {row['error']}", err=True)
    elif as_json:
        if row["kind"] in JSON_ROWS:
            say_json(row)
    elif said := what_was_said(row):
        say(f"{row['file']}:{row['line']}\n{said}\n")


def what_was_said(row: Row) -> str:
    parts = []
    if "message" in row:
        parts.append(row["message"])
    if "notice" in row:
        parts.append(f"To the person: {row['notice']}")
    return "\n".join(parts)


def rows_and_totals(run: Replay) -> Iterator[Row]:
    yield from run.rows()
    totals = {"session": 1, "tool call": run.calls, "damaged line": run.transcript.damaged}
    yield {"kind": "totals", "totals": totals | {"unread": run.unread_calls}}


class Summary:
    def __init__(self) -> None:
        self.checks: dict[str, Counter[str]] = {}
        self.totals: Counter[str] = Counter()

    def add(self, row: Row) -> None:
        if row["kind"] == "finding":
            channels = [name for name in ("spoken", "shown") if row[name]] or ["noted"]
            name = f"{row['check']} (review)" if "by" in row else row["check"]
            self.checks.setdefault(name, Counter()).update(channels)
        elif row["kind"] == "turn":
            self.totals["prompt"] += 1
        elif row["kind"] == "totals":
            self.totals.update(row["totals"])

    def text(self) -> str:
        totals = ", ".join(count(self.totals[noun], noun) for noun in TOTALS)
        lines = [f"{totals}; {count(self.totals['damaged line'], 'damaged line')} skipped."]
        if unread := self.totals["unread"]:
            lines.append(f"{count(unread, 'call')} could not be read, and may have done anything.")
        if not self.checks:
            return "\n".join([*lines, f"No findings{' in what was read' * bool(unread)}."])
        lines.append(f"{'Check':24}{'Spoken':>7}{'Shown':>7}{'Only noted':>12}")
        for check, counts in sorted(self.checks.items()):
            lines.append(f"{check:24}{counts['spoken']:7}{counts['shown']:7}{counts['noted']:12}")
        return "\n".join(lines)
