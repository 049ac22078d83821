"""`selfsense report`."""

from __future__ import annotations

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich import progress
from rich.console import Console

from selfsense.base import files
from selfsense.base.console import REFUSED, refuse, say
from selfsense.base.display import count
from selfsense.cli.common import Yes
from selfsense.cli.reading import OnBytes, Reading, progress_lines, size_of
from selfsense.cli.reviewing import WithReview, prepare
from selfsense.hosts.table import HOSTS
from selfsense.hosts.transcripts import origin_of
from selfsense.store import reports
from selfsense.views.report import cache, page, projects
from selfsense.views.report.sessions import Gathered, gather
from selfsense.views.report.story import Story

DEFAULT_OUTPUT = Path("report.html")
TRANSCRIPT_SUFFIXES = (".jsonl", ".json")
AGE = re.compile(r"(\d{1,4})([hdw])")
AGE_UNITS = {"h": "hours", "d": "days", "w": "weeks"}
MOST_WORKERS = 4  # more would take a large report over 200 MB
REDRAW = 0.1  # seconds
MOST_COMPLAINTS = 3  # about files that were only found in a folder


def _moment_named(text: str) -> datetime:
    if age := AGE.fullmatch(text):
        return datetime.now() - timedelta(**{AGE_UNITS[age[2]]: int(age[1])})
    try:
        return datetime.fromtimestamp(datetime.fromisoformat(text).timestamp())
    except (ValueError, OverflowError, OSError):
        raise typer.BadParameter("give a date, as in 2026-03-01, or 12h, 7d or 4w.") from None


def report(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="FILE|DIR",
            help="Transcripts, or folders of them. Default: the hosts' own folders.",
            show_default=False,
        ),
    ] = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="The page to write.")
    ] = DEFAULT_OUTPUT,
    since: Annotated[
        datetime | None,
        typer.Option(
            parser=_moment_named,
            metavar="WHEN",
            help="Only sessions active since a date (2026-03-01) or within an age (12h, 7d, 4w).",
        ),
    ] = None,
    project: Annotated[
        str | None,
        typer.Option(metavar="NAME|DIR", help="Only one project's sessions; . is this one."),
    ] = None,
    review: WithReview = False,
    yes: Yes = False,
) -> None:
    """Make one self-contained HTML page: what goes wrong in your sessions, and what to change."""
    paths = paths or _folders_of_hosts()
    if _may_be_a_transcript(output, paths):
        refuse(f"{output} looks like a transcript; give --output an .html name.")
    reading = Reading(paths, MOST_WORKERS)
    wanted = _wanted(reading.files, since, project)
    if review:
        prepare(reading, wanted, yes)
    stories = _stories(reading, wanted)
    _complain(reading)
    named = {story.file for path, story in stories.items() if reading.is_named(path)}
    gathered = gather(list(stories.values()), named)
    if since:
        gathered.sessions = [each for each in gathered.sessions if each.ended >= since.timestamp()]
    scope = _scope(since, project)
    if scope and not gathered.sessions:
        refuse(f"no session was found {scope}.")
    if stories:
        files.replace(str(output.resolve()), page.render(gathered, scope, review))
        say(f"Wrote {output}: {_summary(gathered)}. It quotes prompts, so read it before sharing.")
    if not reading.complete:
        raise typer.Exit(REFUSED)


def _folders_of_hosts() -> list[Path]:
    folders = [folder for host in HOSTS for folder in host.transcripts().folders()]
    existing = [folder for folder in folders if folder.is_dir()]
    if not existing:
        places = " or ".join(map(str, folders))
        refuse(f"no transcripts were found in {places}. Name their files or folders.")
    return existing


def _may_be_a_transcript(output: Path, sources: list[Path]) -> bool:
    if output.suffix.lower() in TRANSCRIPT_SUFFIXES:
        return True
    return any(output.resolve() == source.resolve() for source in sources)


def _wanted(paths: list[Path], since: datetime | None, project: str | None) -> list[Path]:
    """A file that cannot be wanted is not replayed."""
    recent = [path for path in paths if not since or _was_written_since(path, since)]
    return _of_project(recent, project) if project else recent


def _stories(reading: Reading, wanted: list[Path]) -> dict[Path, Story]:
    """The second reader has a cache of its own, and may since have answered more."""
    edition = "" if reading.reader_for else cache.edition(reading.settings)
    known = {path: data for path in wanted if edition and (data := cache.recall(path, edition))}
    unknown = [path for path in wanted if path not in known]
    with _progress(sum(map(size_of, unknown))) as on_bytes:
        known.update(reading.read(unknown, partial(cache.tell_and_keep, edition), on_bytes))
    reports.expire(reading.settings.states.keep_days)
    # Packed, they take far less memory, so they stay so until the workers have gone.
    stories = cache.stories_in(known, wanted)
    projects.assign(list(stories.values()))
    return stories


def _was_written_since(path: Path, since: datetime) -> bool:
    try:
        return path.stat().st_mtime >= since.timestamp()
    except OSError:
        return False


def _of_project(paths: list[Path], project: str) -> list[Path]:
    folders = {path: origin_of(path).folder for path in paths}
    roots = projects.roots_of(folders.values())
    matching = {root for root in set(roots.values()) if projects.matches(root, project)}
    return [path for path in paths if roots[folders[path]] in matching]


@contextmanager
def _progress(total: int) -> Iterator[OnBytes]:
    if not total or not sys.stderr.isatty():
        yield progress_lines(total)
        return
    console = Console(stderr=True)
    # No thread redraws it, since the workers may be forked.
    with progress.Progress(console=console, auto_refresh=False, transient=True) as bar:
        console.show_cursor()  # a signal would leave it hidden
        task = bar.add_task("Reading sessions", total=total)
        drawn = 0.0

        def advance(size: int) -> None:
            nonlocal drawn
            bar.advance(task, size)
            if time.monotonic() - drawn > REDRAW:
                drawn = time.monotonic()
                bar.refresh()

        yield advance


def _complain(reading: Reading) -> None:
    """Hosts leave empty files behind, which are no news unless there is nothing else."""
    found = [path for path in reading.unread if not reading.is_named(path)]
    if len(reading.unread) < len(reading.files):
        found = list(filter(size_of, found))
    for path in [*filter(reading.is_named, reading.unread), *found[:MOST_COMPLAINTS]]:
        reading.complain_of(path)
    if others := found[MOST_COMPLAINTS:]:
        say(f"selfsense: {count(len(others), 'other file')} could not be read either.", err=True)


def _scope(since: datetime | None, project: str | None) -> str:
    parts = []
    if project:
        parts.append(f"in the project {project}")
    if since:
        parts.append(f"since {since:%Y-%m-%d %H:%M}".removesuffix(" 00:00"))
    return " ".join(parts)


def _summary(gathered: Gathered) -> str:
    troubled = sum(bool(story.problems()) for story in gathered.sessions)
    return f"{count(len(gathered.sessions), 'session')}, {troubled:,} with a problem"
