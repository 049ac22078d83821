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


def score(facts: Facts, reply: Reply, settings: Settings) -> float | None:
    """Work that is plainly on goal shares a third of its terms with the request, and gets 0.6."""
    request, work = facts.request, Work.of(facts)
    done = distinct(facts.turn.reply + work.narration + work.calls)
    if len(done) < 2 or len(request.terms + request.background) < 2:
        return None
    overlap = max(share(request.terms, done), share(done[:100], request.background + request.terms))
    only_echoes = not work.calls and share(done, request.terms) > 0.8
    closeness = 0.5 if only_echoes else min(1.8 * overlap, 0.4 + 0.6 * overlap)
    # Code is named in English, and "do the second one" names nothing: no overlap is no evidence.
    is_unknown = closeness < settings.senses.goal_low and (
        not request.english or request.follows_on
    )
    return None if is_unknown else closeness
