"""Recording the agent's reply, and what it offers to do next."""

from __future__ import annotations

from selfsense.base.masking import excerpt, mask_again
from selfsense.config.settings import is_on
from selfsense.ledger.events import Reply
from selfsense.ledger.facts import Facts
from selfsense.parse.permissions import offered_in
from selfsense.parse.terms import terms
from selfsense.parse.text import sentences
from selfsense.senses import (
    capability_boundary,
    confidence_topography,
    drift_detection,
    goal_proximity,
    session_quality,
)
from selfsense.states.pins import History

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
CLOSING = 600  # characters at a reply's end, where it makes its offers
# In the order of need: each may use the scores before it.
SCORERS = (
    ("gpr", "goal-proximity", goal_proximity.score),
    ("ct", "confidence-topography", confidence_topography.score),
    ("cbs", "capability-boundary", capability_boundary.score),
    ("sqp", "session-quality", session_quality.score),
    ("dd", "drift-detection", drift_detection.score),
)


def note_reply(facts: Facts, reply: Reply, settings: Settings) -> None:
    closing = reply.text[-CLOSING:].replace("？", "? ")
    facts.permissions.offered = offered_in(closing) if "?" in closing else []
    facts.permissions.question = _last_question(closing)
    facts.permissions.options = _numbered_options(closing)
    facts.turn.reply = terms(reply.text, 150)
    facts.turn.replied = True
    facts.trail.note_reply(reply.text)
    facts.request.is_open = False
    for said in History.of(facts).prompts:
        said.answered = True
    for name, rule, scorer in SCORERS:
        score = scorer(facts, reply, settings) if is_on(rule, settings) else None
        facts.turn.scores[name] = None if score is None else round(min(1.0, max(0.0, score)), 2)
    # A rule keeps what it names.
    mask_again([part for name, part in vars(facts).items() if name != "house_rules"])


def _last_question(closing: str) -> str:
    questions = [each for each in sentences(closing) if each.endswith("?")]
    return excerpt("".join(questions[-1:]), 160)


def _numbered_options(closing: str) -> dict[str, str]:
    lines = [line.strip(" *") for line in closing.splitlines()]
    numbered = [line for line in lines if line[:1].isdecimal() and line[1:2] in (".", ")")]
    return {line[0]: excerpt(line[2:], 60) for line in numbered}
