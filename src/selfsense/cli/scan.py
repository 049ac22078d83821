"""`selfsense scan`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

import typer
from pydantic import TypeAdapter, ValidationError

from selfsense.base.console import refuse, say, say_json
from selfsense.cli.session.dashboard import box
from selfsense.cli.session.shared import settings_for
from selfsense.views import scan as stateless
from selfsense.views import senses

STANDARD_INPUT = "-"


def scan(
    root_intent: Annotated[str | None, typer.Option(help="What the person asked for.")] = None,
    current_response: Annotated[str | None, typer.Option(help="The reply to score.")] = None,
    turn_number: Annotated[int, typer.Option(min=0)] = 1,
    prior_signals: Annotated[
        str | None, typer.Option(help="A JSON list of this command's earlier outputs.")
    ] = None,
    root_intent_file: Annotated[
        Path | None, typer.Option(help="Read it from a file; - is standard input.")
    ] = None,
    current_response_file: Annotated[Path | None, typer.Option(help="Likewise.")] = None,
    prior_signals_file: Annotated[Path | None, typer.Option(help="Likewise.")] = None,
    dashboard: Annotated[
        bool, typer.Option("--dashboard", help="Print the dashboard, not JSON.")
    ] = False,
) -> None:
    """Score one reply on the five senses, with no stored state. For any harness."""
    intent = _text(root_intent, root_intent_file)
    response = _text(current_response, current_response_file)
    if intent is None or response is None:
        refuse("give --root-intent and --current-response, or their -file forms.")
    prior = _signals(_text(prior_signals, prior_signals_file))
    settings = settings_for(".")
    session = stateless.scan(intent, response, max(turn_number, 1), prior, settings)
    summary = senses.summary(session, settings)
    if dashboard:
        say(box(summary))
        return
    fields = {
        "turn": turn_number,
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
