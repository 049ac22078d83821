"""One reply's scores, for any harness. Its own earlier outputs are its only memory."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel, Field

from selfsense.base.fields import both_ends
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


def memory(session: Session, prior: list[Signal]) -> dict[str, Any]:
    known = {said.text for signal in prior for said in signal.memory.statements}
    fresh = [
        said.stored() for said in Replies.of(session.facts).statements if said.text not in known
    ]
    fields = {**session.facts.turn.stored(), "statements": fresh[:STATEMENTS_PER_REPLY]}
    return Memory.model_validate(fields).model_dump()
