"""`selfsense doctor`."""

from __future__ import annotations

from argparse import Namespace

from selfsense.base import libraries
from selfsense.base.console import refuse, say, say_json
from selfsense.base.display import clip
from selfsense.cli.session.shared import (
    EXIT_ZERO,
    JSON,
    command,
    flag,
)
from selfsense.config.settings import load
from selfsense.hosts.moments import fetch_vocabulary
from selfsense.views import doctor as view


@command("doctor", flag("--fetch-vocabulary", "Download tiktoken's."), JSON, EXIT_ZERO)
def run(options: Namespace) -> int:
    """Check the wiring, the settings and the senses. Exits 1 if there is a problem."""
    if options.fetch_vocabulary:
        _fetch_vocabulary()
    notes = view.all_notes(*load("."), has_libraries=libraries.here())
    fields = view.fields(notes)
    if options.json:
        say_json(fields)
    else:
        say(view.as_text(notes))
    return int(fields["problems"] > 0)


def _fetch_vocabulary() -> None:
    try:
        fetch_vocabulary()
    except (OSError, ValueError) as error:
        cause = clip(str(error), 200)
        refuse(f"tiktoken's vocabulary could not be fetched, so estimates stay bytes / 4: {cause}")
