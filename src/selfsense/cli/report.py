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


def report(
    paths: Sources,
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="The page to write.")
    ] = Path("report.html"),
) -> None:
    """Make one self-contained HTML page about recorded sessions."""
    if output.suffix.lower() in (".jsonl", ".json") or any(
        output.resolve() == path.resolve() for path in paths
    ):
        refuse(f"{output} looks like a transcript; give --output an .html name.")
    reading = Reading(paths, _story_of)
    stories = list(reading)
    if stories:
        files.replace(str(output.resolve()), page.render(stories).encode("utf-8", "replace"))
        say(
            f"Wrote {output}: {count(len(stories), 'session')}. It quotes prompts, so read it before sharing."
        )
    raise typer.Exit(0 if reading.complete else REFUSED)


def _story_of(run: Replay) -> list[story.Story]:
    return [story.tell(run)]
