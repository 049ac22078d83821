"""`selfsense replay`."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import Progress

from selfsense.cli.common import REFUSED, AsJson, refuse, say, say_json, settings_for
from selfsense.config.schema import Settings
from selfsense.engine.rules import TITLES
from selfsense.hosts.transcripts import NotATranscript
from selfsense.replay import Replay, Row, transcripts_in
from selfsense.text.display import count

LONG_RUN = 20 * 1024 * 1024

Sources = Annotated[list[Path], typer.Argument(metavar="FILE|DIR...", help="Transcripts, or folders of them.")]


def replay(paths: Sources, as_json: AsJson = False) -> None:
    """Show what would have been said in recorded sessions."""
    summary = Summary()

    def print_rows(run: Replay) -> None:
        for row in run.rows():
            summary.add(row)
            (say_json if as_json else show)(row)
        summary.close(run)

    complete = for_each(paths, settings_for("."), print_rows)
    if summary.sessions:
        say(summary.text(), err=as_json)
    raise typer.Exit(0 if complete else REFUSED)


def for_each(paths: list[Path], settings: Settings, handle: Callable[[Replay], None]) -> bool:
    """False if a file that was named could not be read, or none could. A stray file in a folder is only noted."""
    if missing := [path for path in paths if not path.exists()]:
        refuse(f"{missing[0]} does not exist.")
    if not (found := list(transcripts_in(paths))):
        refuse("no .jsonl transcripts or session-branch.json exports were found there.")
    unread = []
    with _progress(sum(path.stat().st_size for path, _ in found)) as on_bytes:
        for path, named in found:
            try:
                handle(Replay(path, settings, on_bytes))
            except BrokenPipeError:
                raise
            except (NotATranscript, OSError) as error:
                say(f"selfsense: {path} is not a transcript that can be read: {error}.", err=True)
                unread.append(named)
    return not any(unread) and len(unread) < len(found)


@contextmanager
def _progress(total: int) -> Iterator[Callable[[int], None]]:
    console = Console(stderr=True)
    if total < LONG_RUN:
        yield lambda _: None
    elif console.is_terminal:
        with Progress(console=console, transient=True, redirect_stdout=Console().is_terminal) as progress:
            task = progress.add_task("Reading", total=total)
            yield lambda size: progress.advance(task, size)
    else:
        done = 0

        def note(size: int) -> None:
            nonlocal done
            if (done + size) // LONG_RUN > done // LONG_RUN:
                say(f"selfsense: {(done + size) / total:.0%} read", err=True)
            done += size

        yield note


def show(row: Row) -> None:
    if "message" in row:
        say(f"{row['file']}:{row['line']}\n{row['message']}\n")


class Summary:
    def __init__(self) -> None:
        self.findings: Counter[tuple[str, bool]] = Counter()
        self.sessions = self.turns = self.calls = self.damaged = 0

    def add(self, row: Row) -> None:
        self.turns += row["kind"] == "turn"
        if row["kind"] == "finding":
            self.findings[row["rule"], row["spoken"]] += 1

    def close(self, run: Replay) -> None:
        self.sessions += 1
        self.calls += run.calls
        self.damaged += run.transcript.damaged

    def text(self) -> str:
        totals = f"{count(self.sessions, 'session')}, {count(self.turns, 'prompt')}, {count(self.calls, 'tool call')}"
        lines = [f"{totals}; {count(self.damaged, 'damaged line')} skipped."]
        table = [(rule, self.findings[rule, True], self.findings[rule, False]) for rule in TITLES]
        rows = [f"{rule:24}{spoken:7}{noted:12}" for rule, spoken, noted in table if spoken or noted]
        return "\n".join(lines + ([f"{'Rule':24}{'Spoken':>7}{'Only noted':>12}", *rows] if rows else ["No findings."]))
