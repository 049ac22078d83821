"""`selfsense report`."""

from pathlib import Path
from typing import Annotated

import typer

from selfsense.base import files
from selfsense.base.console import REFUSED, refuse, say
from selfsense.base.display import count
from selfsense.cli.reading import Reading, Sources
from selfsense.views.replay import Replay
from selfsense.views.report import page, story

DEFAULT_OUTPUT = Path("report.html")
TRANSCRIPT_SUFFIXES = (".jsonl", ".json")


def report(
    paths: Sources,
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="The page to write.")
    ] = DEFAULT_OUTPUT,
) -> None:
    """Make one self-contained HTML page about recorded sessions."""
    if _may_be_a_transcript(output, paths):
        refuse(f"{output} looks like a transcript; give --output an .html name.")
    reading = Reading(paths, _story_of)
    stories = list(reading)
    if stories:
        files.replace(str(output.resolve()), page.render(stories).encode("utf-8", "replace"))
        sessions = count(len(stories), "session")
        say(f"Wrote {output}: {sessions}. It quotes prompts, so read it before sharing.")
    if not reading.complete:
        raise typer.Exit(REFUSED)


def _may_be_a_transcript(output: Path, sources: list[Path]) -> bool:
    if output.suffix.lower() in TRANSCRIPT_SUFFIXES:
        return True
    return any(output.resolve() == source.resolve() for source in sources)


def _story_of(run: Replay) -> list[story.Story]:
    return [story.tell(run)]
