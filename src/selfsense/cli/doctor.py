"""`selfsense doctor`."""

from dataclasses import asdict
from typing import Annotated

import typer

from selfsense.base.console import refuse, say, say_json
from selfsense.base.display import clip, count, printable
from selfsense.cli.common import AsJson, ExitZero
from selfsense.hosts.diagnosis import Note
from selfsense.readers import tokens
from selfsense.views.doctor import all_notes

VERDICT_WIDTH = 8
LONGEST_CAUSE = 200


def doctor(
    as_json: AsJson = False,
    fetch_vocabulary: Annotated[
        bool, typer.Option("--fetch-vocabulary", help="Download tiktoken's.")
    ] = False,
    exit_zero: ExitZero = False,
) -> None:
    """Check the wiring, the settings and the senses. Exits 1 if there is a problem."""
    if fetch_vocabulary:
        _fetch_vocabulary()
    notes = all_notes()
    problems = sum(note.mend is not None for note in notes)
    if as_json:
        say_json({"problems": problems, "notes": [asdict(note) for note in notes]})
    else:
        for note in notes:
            _say_note(note)
        say(f"\n{count(problems, 'problem')}.")
    if problems and not exit_zero:
        raise typer.Exit(1)


def _fetch_vocabulary() -> None:
    try:
        tokens.fetch_vocabulary()
    except (OSError, ValueError) as error:
        cause = clip(str(error), LONGEST_CAUSE)
        refuse(f"tiktoken's vocabulary could not be fetched, so estimates stay bytes / 4: {cause}")


def _say_note(note: Note) -> None:
    verdict = "PROBLEM" if note.mend else "ok"
    say(f"{verdict:{VERDICT_WIDTH}}{note.subject}: {printable(note.text)}")
    if note.mend:
        say(f"{'':{VERDICT_WIDTH}}Mend: {note.mend}")
