"""The check `open-topics`."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.facts.skills import Skills
from selfsense.facts.topics import Topics
from selfsense.model.events import Event
from selfsense.model.finding import Finding
from selfsense.readers.terms import share

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.facts.known import Facts
    from selfsense.facts.topics import Topic


SHARED_FILES = 0.3  # topics that share more of their files are one piece of work
IMPACT = "Each topic's details are noise to the others."
ACTION = (
    "Name the open topics. Finish or park this one, "
    "and suggest a subagent or a new session for the rest."
)


def open_topics(facts: Facts, event: Event, settings: Settings) -> Finding | None:
    """Several unrelated topics are open at once.

    It notes when they are all unfinished and their files differ too. It never interrupts: topics
    are told apart by vocabulary, which is wrong more often than right.
    """
    topics = Topics.of(facts).items
    if len(topics) < settings.states.topics:
        return _alternating_skills(Skills.of(facts).order)
    finding = Finding(
        key=str(Topics.of(facts).episode),
        signal=f"{len(topics)} topics in one session.",
        impact=IMPACT,
        action=ACTION,
    )
    apart = _open_and_apart(topics)
    if len(apart) >= settings.states.topics:
        labels = ", ".join(quote(topic.label, 60) for topic in apart[-4:])
        finding.key += " open"
        finding.signal = f"{len(apart)} topics are open, each with its own files: {labels}."
    return finding


def _open_and_apart(topics: list[Topic]) -> list[Topic]:
    apart: list[Topic] = []
    for topic in topics:
        overlaps = any(share(topic.files, other.files) >= SHARED_FILES for other in apart)
        if topic.open and topic.files and not overlaps:
            apart.append(topic)
    return apart


def _alternating_skills(order: list[str]) -> Finding | None:
    if not order or order[:2] != order[2:]:
        return None
    signal = f"The skills {quote(order[0])} and {quote(order[1])} alternate."
    return Finding(key="skills", signal=signal, impact=IMPACT, action=ACTION)
