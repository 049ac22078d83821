"""How close a turn is to what the person asked, by its actions as well as its words."""

from __future__ import annotations

from selfsense.base.lists import distinct
from selfsense.readers.terms import share
from selfsense.scores.work import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.model.events import Reply

# Work that is plainly on goal shares only about a third of its terms with the request.
ON_GOAL_OVERLAP = 0.33
ON_GOAL_SCORE = 0.6
# A reply that only echoes the request is on the subject, and does nothing for it.
ECHO_OVERLAP = 0.8
ECHO_SCORE = 0.5
FEWEST_TERMS = 2
COMPARED_TERMS = 100


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    request = facts.request
    work = distinct(facts.turn.reply + Work.of(facts).narration + Work.of(facts).calls)
    has_request = len(request.terms) >= FEWEST_TERMS or request.background
    if len(work) < FEWEST_TERMS or not has_request:
        return None
    covered = share(request.terms, work)
    continuous = share(work[:COMPARED_TERMS], request.background + request.terms)
    closeness = _scaled(max(covered, continuous))
    if not Work.of(facts).calls and share(work, request.terms) > ECHO_OVERLAP:
        closeness = min(closeness, ECHO_SCORE)
    # Code is named in English, and "do the second one" names nothing: no overlap is no evidence.
    if closeness < settings.senses.goal_low and (not request.english or request.follows_on):
        return None
    return closeness


def _scaled(overlap: float) -> float:
    if overlap < ON_GOAL_OVERLAP:
        return ON_GOAL_SCORE * overlap / ON_GOAL_OVERLAP
    beyond = overlap - ON_GOAL_OVERLAP
    return ON_GOAL_SCORE + (1 - ON_GOAL_SCORE) * beyond / (1 - ON_GOAL_OVERLAP)
