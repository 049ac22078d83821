"""The stateless call, for any harness: one reply's scores, with earlier outputs as its only memory."""

from typing import Any

from pydantic import BaseModel, Field

from selfsense.config.schema import Settings
from selfsense.engine import index
from selfsense.engine.events import Prompt, Reply, Usage
from selfsense.engine.rules import SENSES
from selfsense.engine.session import Session, new_turn
from selfsense.engine.step import step
from selfsense.hosts import tokens
from selfsense.hosts.fields import both_ends
from selfsense.senses.session_quality import trend


class Statement(BaseModel):
    text: str
    terms: list[int]
    negated: bool
    figures: list[int]


class Memory(BaseModel):
    version: int = 1
    reply: list[int] = Field(default_factory=list)
    stage: str = Field(default="Exploration", pattern="^(Opening|Exploration|Convergence|Resolution)$")
    quality: float | None = None
    axes: dict[str, float | None] = Field(default_factory=dict)
    statements: list[Statement] = Field(default_factory=list)


class Signal(BaseModel):
    """The part of an earlier output that is read back."""

    scores: dict[str, float | None]
    memory: Memory = Field(default_factory=Memory)


def scan(intent: str, response: str, number: int, prior: list[Signal], settings: Settings) -> Session:
    session = Session()
    session.sees_tools = False
    for event in (Usage(estimated=tokens.estimate(intent + response)), Prompt(both_ends(intent))):
        step(session, event, settings)
    for earlier, signal in enumerate(prior[-10:], number - len(prior[-10:])):
        turn, memory = new_turn(earlier, 0), signal.memory
        turn["scores"] |= {name: score for name, score in signal.scores.items() if name in turn["scores"]}
        turn["replied"] = turn["asking"] = True
        turn["reply"], turn["stage"], turn["axes"] = memory.reply, memory.stage, memory.axes
        turn["quality"] = turn["scores"]["sqp"] if memory.quality is None else memory.quality
        session.turns.append(turn)
        for said in memory.statements:
            session.statements.append(
                {"text": said.text, "terms": said.terms, "negated": said.negated, "figures": said.figures, "changes": 0}
            )
    session.turn["number"], session.turn["topic"] = number, "same" if number > 1 else "first"
    step(session, Reply(both_ends(response)), settings)
    return session


def summary(session: Session, settings: Settings) -> dict[str, Any]:
    """What `scan` and `dashboard --json` both print."""
    scores, turn = index.latest_scores(session), (session.scored_turns() or [session.turn])[-1]
    overall = index.overall(scores)
    alerts = [finding for finding in session.active.values() if finding["rule"] in SENSES]
    return {
        "scores": scores,
        "index": overall,
        "status": index.status(overall),
        "alerts": [
            {"rule": f["rule"], "severity": f["severity"], "signal": f["signal"], "action": f["action"]} for f in alerts
        ],
        "topography": {zone: sum(claim["zone"] == zone for claim in session.claims) for _, zone in index.ZONES},
        "arc": turn["stage"] if turn["replied"] else None,
        "quality": turn["axes"],
        "trend": trend(session, settings),
    }


def memory(session: Session, prior: list[Signal]) -> dict[str, Any]:
    known = {said.text for signal in prior for said in signal.memory.statements}
    fresh = [said for said in session.statements if said["text"] not in known][:10]
    return Memory.model_validate({**session.turn, "statements": fresh}).model_dump()
