"""`selfsense scan`: one reply's scores, for any harness. Its outputs are its only memory."""

from __future__ import annotations

import sys
from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from selfsense.base.console import refuse, say, say_json
from selfsense.base.record import both_ends
from selfsense.commands import dashboard
from selfsense.commands.dashboard import box
from selfsense.commands.options import command, flag, option, settings_for
from selfsense.config.schema import Settings
from selfsense.engine.session import Session
from selfsense.engine.step import step
from selfsense.hosts.moments import estimated_tokens
from selfsense.ledger.events import Prompt, Reply, Usage
from selfsense.ledger.finding import Outcome
from selfsense.ledger.turns import MOST_TURNS, SCORE_NAMES, Turn
from selfsense.senses import index
from selfsense.senses.capability_boundary import STATEMENTS_PER_REPLY
from selfsense.senses.drift_detection import ARC
from selfsense.senses.index import Replies

STANDARD_INPUT = "-"


def _whole_number(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("give a whole number.")
    return int(text)


@command(
    "scan",
    option("--root-intent", "What you asked for."),
    option("--current-response", "The reply to score."),
    option("--turn-number", type=_whole_number, default=1),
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
    prior = _signals(_text(options.prior_signals, options.prior_signals_file))
    settings = settings_for(".")
    session = scan(intent, response, max(options.turn_number, 1), prior, settings)
    summary = dashboard.summary(session, settings)
    if options.dashboard:
        say(box(summary))
        return
    fields = {
        "turn": options.turn_number,
        **summary,
        "tokens": session.facts.context.tokens,
        "memory": memory_of(session, prior),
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


def _signals(text: str | None) -> list[Signal]:
    try:
        return TypeAdapter(list[Signal]).validate_json(text or "[]")
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        refuse(f"--prior-signals must be a JSON list of earlier outputs: {cause}.")


class Statement(BaseModel):
    text: str
    terms: list[int]
    negated: bool
    figures: list[int]


class Memory(BaseModel):
    version: int = 1
    reply: list[int] = Field(default_factory=list)
    stage: str = Field(default="Exploration", pattern=f"^({'|'.join(ARC)})$")
    quality: float | None = None
    axes: dict[str, float | None] = Field(default_factory=dict)
    statements: list[Statement] = Field(default_factory=list)


class Signal(BaseModel):
    """The part of an earlier output that is read back."""

    scores: dict[str, float | None]
    memory: Memory = Field(default_factory=Memory)


def scan(
    intent: str, response: str, number: int, prior: list[Signal], settings: Settings
) -> Session:
    session = Session()
    facts = session.facts
    facts.ledger.sees_tools = False
    outcome = Outcome()
    step(session, Usage(estimated=estimated_tokens(intent + response)), settings, outcome)
    step(session, Prompt(text=both_ends(intent)), settings, outcome)
    recent = prior[-MOST_TURNS:]
    for earlier, signal in enumerate(recent, number - len(recent)):
        facts.turns.earlier.append(_turn(earlier, signal))
        for said in signal.memory.statements:
            Replies.of(facts).statements.append(index.Statement(**said.model_dump()))
    facts.turn.number = number
    facts.turn.topic = "same" if number > 1 else "first"
    step(session, Reply(text=both_ends(response)), settings, outcome)
    return session


def _turn(number: int, signal: Signal) -> Turn:
    memory = signal.memory
    return Turn(
        number=number,
        asking=True,
        replied=True,
        reply=memory.reply,
        stage=memory.stage,
        axes=memory.axes,
        quality=signal.scores.get("sqp") if memory.quality is None else memory.quality,
        scores={name: signal.scores.get(name) for name in SCORE_NAMES},
    )


def memory_of(session: Session, prior: list[Signal]) -> dict[str, Any]:
    known = {said.text for signal in prior for said in signal.memory.statements}
    fresh = [
        said.stored() for said in Replies.of(session.facts).statements if said.text not in known
    ]
    fields = {**session.facts.turn.stored(), "statements": fresh[:STATEMENTS_PER_REPLY]}
    return Memory.model_validate(fields).model_dump()
