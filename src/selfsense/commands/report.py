"""`selfsense report`."""

from __future__ import annotations

import re
from argparse import ArgumentTypeError, Namespace
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from selfsense.base import files
from selfsense.base.console import REFUSED, refuse, say
from selfsense.base.display import count
from selfsense.commands.options import REVIEW, TRANSCRIPTS, YES, command, option, settings_for
from selfsense.hosts.transcripts import origin_of, state_of
from selfsense.report import cache, page
from selfsense.report.reading import Reading, progress, size_of
from selfsense.report.reviews import prepare
from selfsense.report.sessions import Gathered, assign_projects, gather, is_project, roots_of
from selfsense.report.story import Story

TRANSCRIPT_SUFFIXES = (".jsonl", ".json")
AGE = re.compile(r"(\d{1,4})([hdw])")
AGE_UNITS = {"h": "hours", "d": "days", "w": "weeks"}
MOST_WORKERS = 4  # more would take a large report over 200 MB
MOST_COMPLAINTS = 3  # about files that were only found in a folder


def _file_named(text: str) -> Path:
    if Path(text).is_dir():
        raise ArgumentTypeError(f"{text} is a directory.")
    return Path(text)


def _moment_named(text: str) -> datetime:
    if age := AGE.fullmatch(text):
        return datetime.now() - timedelta(**{AGE_UNITS[age[2]]: int(age[1])})
    try:
        return datetime.fromtimestamp(datetime.fromisoformat(text).timestamp())
    except (ValueError, OverflowError, OSError):
        raise ArgumentTypeError("give a date, as in 2026-03-01, or 12h, 7d or 4w.") from None


@command(
    "report",
    TRANSCRIPTS,
    option("--output -o", "The page to write.", type=_file_named, default="report.html"),
    option(
        "--since",
        "Only sessions active since a date (2026-03-01) or within an age (12h, 7d, 4w).",
        type=_moment_named,
        metavar="WHEN",
    ),
    option("--project", "Only one project's sessions; . is this one.", metavar="NAME|DIR"),
    REVIEW,
    YES,
)
def run(options: Namespace) -> int:
    """Make one self-contained HTML page: what goes wrong in your sessions, and what to change."""
    output, since, project = options.output, options.since, options.project
    _check_output(output, options.paths)
    reading = Reading(options.paths, settings_for("."), MOST_WORKERS)
    wanted = _wanted(reading.files, since, project)
    if options.review:
        prepare(reading, wanted, options.yes)
    stories = _stories(reading, wanted)
    _complain(reading)
    gathered = _gathered(stories, reading, since)
    scope = _scope(since, project)
    if scope and not gathered.sessions:
        refuse(f"no session was found {scope}.")
    if stories:
        files.replace(str(output.resolve()), page.render(gathered, scope, options.review))
        say(f"Wrote {output}: {_summary(gathered)}. It quotes prompts, so read it before sharing.")
    return 0 if reading.complete else REFUSED


def _wanted(paths: list[Path], since: datetime | None, project: str | None) -> list[Path]:
    """A file that cannot be wanted is not replayed."""
    recent = [path for path in paths if not since or state_of(path)[1] >= since.timestamp() * 1e9]
    return _of_project(recent, project) if project else recent


def _stories(reading: Reading, wanted: list[Path]) -> dict[Path, Story]:
    """The second reader has a cache of its own, and may since have answered more."""
    edition = "" if reading.reader_for else cache.edition(reading.settings)
    known = {path: data for path in wanted if edition and (data := cache.recall(path, edition))}
    unknown = [path for path in wanted if path not in known]
    with progress("Reading sessions", sum(map(size_of, unknown))) as on_bytes:
        known.update(reading.read(unknown, partial(cache.tell_and_keep, edition), on_bytes))
    cache.expire(reading.settings.states.keep_days)
    # Packed, they take far less memory, so they stay so until the workers have gone.
    stories = cache.stories_in(known, wanted)
    assign_projects(list(stories.values()))
    return stories


def _of_project(paths: list[Path], project: str) -> list[Path]:
    folders = {path: origin_of(path).folder for path in paths}
    roots = roots_of(folders.values())
    matching = {root for root in set(roots.values()) if is_project(root, project)}
    return [path for path in paths if roots[folders[path]] in matching]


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
    unread = sum(story.unread_calls for story in gathered.sessions)
    lacking = f"; {count(unread, 'call')} could not be read" if unread else ""
    return f"{count(len(gathered.sessions), 'session')}, {troubled:,} with a problem{lacking}"


def _check_output(output: Path, sources: list[Path]) -> None:
    if output.suffix.lower() in TRANSCRIPT_SUFFIXES or output.resolve() in map(
        Path.resolve, sources
    ):
        refuse(f"{output} looks like a transcript; give --output an .html name.")


def _gathered(stories: dict[Path, Story], reading: Reading, since: datetime | None) -> Gathered:
    named = {story.file for path, story in stories.items() if reading.is_named(path)}
    gathered = gather(list(stories.values()), named)
    if since:
        gathered.sessions = [each for each in gathered.sessions if each.ended >= since.timestamp()]
    return gathered
