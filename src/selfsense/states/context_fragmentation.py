"""Several unrelated topics are open at once.

Topics that follow one another are only `low`. It speaks when they are all unfinished and their files differ too.
"""

from __future__ import annotations

from selfsense.engine.rules import report
from selfsense.text.display import quote
from selfsense.text.terms import share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.engine.events import Event
    from selfsense.engine.records import Report, Topic
    from selfsense.engine.session import Session

IMPACT = "Each topic's details are noise to the others."
ACTION = "Name the open topics. Finish or park this one, and suggest a subagent or a new session for the rest."


def check(session: Session, event: Event, settings: Settings) -> Report | None:
    limit, apart = settings.states.topics, _open_and_apart(session.topics)
    if len(apart) >= limit:
        labels = ", ".join(quote(topic["label"], 60) for topic in apart[-4:])
        signal = f"{len(apart)} topics are open, each with its own files: {labels}."
        return report(session.topic_episode, "medium", signal, IMPACT, ACTION)
    if len(session.topics) >= limit:
        return report(session.topic_episode, "low", f"{len(session.topics)} topics in one session.", IMPACT, ACTION)
    order = session.skill_order
    if len(order) == 4 and order[:2] == order[2:]:
        return report("skills", "low", f"The skills {quote(order[0])} and {quote(order[1])} alternate.", IMPACT, ACTION)
    return None


def _open_and_apart(topics: list[Topic]) -> list[Topic]:
    apart: list[Topic] = []
    for topic in topics:
        if topic["open"] and topic["files"] and all(share(topic["files"], other["files"]) < 0.3 for other in apart):
            apart.append(topic)
    return apart
