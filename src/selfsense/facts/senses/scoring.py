"""A reply is read once, by all five senses. The checks then judge from what that leaves behind."""

from __future__ import annotations

from selfsense.base.secrets import excerpt
from selfsense.config.switches import is_on
from selfsense.facts.senses import (
    capability_boundary,
    confidence_topography,
    drift_detection,
    goal_proximity,
    session_quality,
)
from selfsense.readers.prose.permissions import easings_named, hazards_named
from selfsense.readers.prose.sentences import sentences
from selfsense.readers.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.model.events import Reply

REPLY_TERMS = 150
LONGEST_OPTION = 60
LONGEST_QUESTION = 160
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
    offered = []
    if "?" in closing:
        offered = hazards_named(closing, is_offer=True) + easings_named(closing)
    facts.leave.note_offer(offered, _last_question(closing), _numbered_options(closing))
    facts.turn.reply = terms(reply.text, REPLY_TERMS)
    facts.turn.replied = True
    facts.request.note_reply()
    facts.history.note_reply()
    for name, rule, scorer in SCORERS:
        score = scorer(facts, reply, settings) if is_on(rule, settings) else None
        if score is not None:
            score = round(min(1.0, max(0.0, score)), 2)
        facts.turn.scores[name] = score


def _last_question(closing: str) -> str:
    questions = [each for each in sentences(closing) if each.endswith("?")]
    return excerpt("".join(questions[-1:]), LONGEST_QUESTION)


def _numbered_options(closing: str) -> dict[str, str]:
    lines = [line.strip(" *") for line in closing.splitlines()]
    numbered = [line for line in lines if line[:1].isdecimal() and line[1:2] in (".", ")")]
    return {line[0]: excerpt(line[2:], LONGEST_OPTION) for line in numbered}
