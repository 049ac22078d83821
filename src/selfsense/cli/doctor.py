"""`selfsense doctor`."""

from typing import Annotated

import typer

from selfsense.base.console import refuse, say, say_json
from selfsense.base.display import clip
from selfsense.cli.common import AsJson, ExitZero
from selfsense.config.compile import for_project
from selfsense.readers import tokens
from selfsense.views import doctor as view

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
    notes = view.all_notes(*for_project("."))
    fields = view.fields(notes)
    if as_json:
        say_json(fields)
    else:
        say(view.as_text(notes))
    if fields["problems"] and not exit_zero:
        raise typer.Exit(1)


def _fetch_vocabulary() -> None:
    try:
        tokens.fetch_vocabulary()
    except (OSError, ValueError) as error:
        cause = clip(str(error), LONGEST_CAUSE)
        refuse(f"tiktoken's vocabulary could not be fetched, so estimates stay bytes / 4: {cause}")
