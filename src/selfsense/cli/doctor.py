"""`selfsense doctor`."""

from dataclasses import asdict
from typing import Annotated

import typer

from selfsense.base.console import refuse, say, say_json
from selfsense.base.display import clip, count, printable
from selfsense.cli.common import AsJson, ExitZero
from selfsense.readers import tokens
from selfsense.views.doctor import all_notes


def doctor(
    as_json: AsJson = False,
    fetch_vocabulary: Annotated[
        bool, typer.Option("--fetch-vocabulary", help="Download tiktoken's.")
    ] = False,
    exit_zero: ExitZero = False,
) -> None:
    """Check the wiring, the settings and the senses. Exits 1 if there is a problem."""
    if fetch_vocabulary:
        try:
            tokens.fetch_vocabulary()
        except (OSError, ValueError) as error:
            refuse(
                f"tiktoken's vocabulary could not be fetched, so estimates stay bytes / 4: {clip(str(error), 200)}"
            )
    notes = all_notes()
    problems = sum(note.mend is not None for note in notes)
    if as_json:
        say_json({"problems": problems, "notes": [asdict(note) for note in notes]})
    else:
        for note in notes:
            say(f"{'PROBLEM' if note.mend else 'ok':8}{note.subject}: {printable(note.text)}")
            if note.mend:
                say(f"{'':8}Mend: {note.mend}")
        say(f"\n{count(problems, 'problem')}.")
    raise typer.Exit(int(bool(problems) and not exit_zero))
