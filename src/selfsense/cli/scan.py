"""`selfsense scan`."""

from __future__ import annotations

import sys
from argparse import Namespace
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from selfsense.base.console import refuse, say, say_json
from selfsense.cli.session.dashboard import box
from selfsense.cli.session.shared import (
    command,
    flag,
    option,
    settings_for,
)
from selfsense.views import scan as stateless
from selfsense.views import senses

STANDARD_INPUT = "-"


@command(
    "scan",
    option("--root-intent", "What you asked for."),
    option("--current-response", "The reply to score."),
    option("--turn-number", type=int, default=1),
    option("--prior-signals", "A JSON list of this command's earlier outputs."),
    option("--root-intent-file", "Read it from a file; - is standard input.", type=Path),
    option("--current-response-file", "Likewise.", type=Path),
    option("--prior-signals-file", "Likewise.", type=Path),
    flag("--dashboard", "Print the dashboard, not JSON."),
)
def run(options: Namespace) -> None:
    """Score one reply on the five senses, with no stored state. For any harness."""
    intent = _text(options.root_intent, options.root_intent_file)
    response = _text(options.current_response, options.current_response_file)
    if intent is None or response is None:
        refuse("give --root-intent and --current-response, or their -file forms.")
    if options.turn_number < 0:
        refuse("--turn-number cannot be negative.")
    prior = _signals(_text(options.prior_signals, options.prior_signals_file))
    settings = settings_for(".")
    session = stateless.scan(intent, response, max(options.turn_number, 1), prior, settings)
    summary = senses.summary(session, settings)
    if options.dashboard:
        say(box(summary))
        return
    fields = {
        "turn": options.turn_number,
        **summary,
        "tokens": session.facts.context.tokens,
        "memory": stateless.memory(session, prior),
    }
    say_json(fields)


def _text(given: str | None, path: Path | None) -> str | None:
    """An option's text: from its file if it has one, or else as it was given."""
    if path is None and given != STANDARD_INPUT:
        return given
    if path is None or str(path) == STANDARD_INPUT:
        data = sys.stdin.buffer.read()
    else:
        data = path.read_bytes()
    return data.decode("utf-8-sig", "replace")


def _signals(text: str | None) -> list[stateless.Signal]:
    try:
        return TypeAdapter(list[stateless.Signal]).validate_json(text or "[]")
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        refuse(f"--prior-signals must be a JSON list of earlier outputs: {cause}.")
