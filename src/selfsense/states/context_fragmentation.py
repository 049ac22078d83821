"""Context Fragmentation: several unrelated topics are open at once."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.lists import appended, merge
from selfsense.base.masking import excerpt
from selfsense.base.record import Record, list_of
from selfsense.ledger.events import Event
from selfsense.ledger.facts import Facts, Part
from selfsense.ledger.finding import Finding
from selfsense.ledger.turns import Turn, Turns
from selfsense.parse.terms import share, signature
from selfsense.states.skill_staleness import Skills

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
    from selfsense.parse.prompt import PromptReading
# Topics: which one a prompt belongs to, and when one is closed.

MOST_TOPICS = 6
ENOUGH_FOR_AN_EPISODE = 3  # closed topics, after which a new one begins afresh

# Shares of a prompt's terms, tuned on labelled sessions.
RETURN_MARGIN = 0.25  # an earlier topic fits this much better than the current one
IN_LAST_REPLY = 0.1  # with more, the prompt reacts to that reply
KNOWN_IF_ANNOUNCED = 0.7  # the person says that the subject changes
KNOWN_IF_NEW = 0.4
KNOWN_IF_FOREIGN = 0.1
# How many terms a prompt needs before those shares mean anything.
FEWEST_TERMS = 3
ENOUGH_TERMS = 5
ENOUGH_FOREIGN_TERMS = 8


class Topic(Record):
    label: str = ""
    turn: int = 0
    asked: list[int] = []
    terms: list[int] = []
    files: list[int] = []
    open: bool = True


class Topics(Part):
    NAME = "topics"
    items: list[Topic] = list_of(Topic)  # the current one is last
    episode: int = 0

    def note_prompt(
        self, prompt: PromptReading, asked: list[int], turns: Turns, english: bool
    ) -> None:
        """`asked` are the prompt's terms, or none if it only gives instructions."""
        turn = turns.current
        if prompt.signs_off:
            self.close_current()
        if not self.items:
            turn.topic = "first"
        elif asked and not turn.objection:
            if self._stands_alone(prompt, turns.previous(), english):
                turn.topic = "new"
            else:
                self._return_to_best(asked)
        if not asked:
            return
        if turn.topic != "same":
            self._open(prompt.typed or prompt.text, turn.number)
        self.items[-1].asked = merge(self.items[-1].asked, asked, 60)

    def note_work(self, work: list[int]) -> None:
        for topic in self.items[-1:]:
            topic.terms = merge(topic.terms, work, 700)

    def note_files(self, paths: list[str]) -> None:
        for topic in self.items[-1:]:
            topic.files = merge(topic.files, list(map(signature, paths)), 40)

    def close_current(self) -> None:
        for topic in self.items[-1:]:
            topic.open = False

    def current_is_closed(self) -> bool:
        return bool(self.items) and not self.items[-1].open

    def terms_of_last(self, number: int) -> list[int]:
        return [term for topic in self.items[-number:] for term in topic.terms]

    def _stands_alone(self, prompt: PromptReading, previous: Turn, english: bool) -> bool:
        """Would it do as well in a fresh session?"""
        size = len(prompt.terms)
        known = share(prompt.terms, self.terms_of_last(MOST_TOPICS))
        if prompt.changes_subject:
            return known < KNOWN_IF_ANNOUNCED
        if prompt.adds_a_task and size >= FEWEST_TERMS and english:
            return known == 0
        if size < FEWEST_TERMS or _reacts(prompt, previous):
            return False
        if not english:  # we cannot tell whether it follows on, so ask more of its terms
            return size >= ENOUGH_FOREIGN_TERMS and known <= KNOWN_IF_FOREIGN
        if size < ENOUGH_TERMS:
            return known == 0
        return known <= KNOWN_IF_NEW

    def _return_to_best(self, asked: list[int]) -> None:
        best = max(reversed(self.items), key=lambda topic: share(asked, topic.terms))
        if share(asked, best.terms) > share(asked, self.items[-1].terms) + RETURN_MARGIN:
            self.items.remove(best)
            self.items.append(best)
            best.open = True

    def _open(self, text: str, turn: int) -> None:
        if len(self.items) >= ENOUGH_FOR_AN_EPISODE and not any(each.open for each in self.items):
            self.episode += 1
        for earlier in self.items:
            earlier.terms = merge(earlier.terms, earlier.asked, 200)
        topic = Topic(label=excerpt(text, 60), turn=turn)
        self.items = appended(self.items, topic, MOST_TOPICS)


def _reacts(prompt: PromptReading, previous: Turn) -> bool:
    if prompt.follows_on or previous.interrupted:
        return True
    return share(prompt.terms, previous.reply) > IN_LAST_REPLY


SHARED_FILES = 0.3  # topics that share more of their files are one piece of work
IMPACT = "Each topic's details are noise to the others."
ACTION = (
    "Are some of these unfinished, and getting mixed up? If so, name them, finish or park one, "
    "and offer a subagent, or `/selfsense handoff` and a new session, for the rest."
)


def open_topics(facts: Facts, event: Event, settings: Settings) -> Finding | None:
    """Several unrelated topics are open at once.

    If none is finished and they share no files, the agent is asked whether they get mixed up.
    Topics are told apart by vocabulary, so you are not told.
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
    # Files are better evidence than words, so without them it takes one topic more.
    with_files = sum(bool(topic.files) for topic in apart)
    if max(with_files, len(apart) - 1) >= settings.states.topics:
        labels = ", ".join(quote(topic.label, 60) for topic in apart[-4:])
        finding.key += " open"
        finding.self_check = True
        finding.signal = f"{len(apart)} topics are open: {labels}."
    return finding


def _open_and_apart(topics: list[Topic]) -> list[Topic]:
    apart: list[Topic] = []
    for topic in topics:
        overlaps = any(share(topic.files, other.files) >= SHARED_FILES for other in apart)
        if topic.open and not overlaps:
            apart.append(topic)
    return apart


def _alternating_skills(order: list[str]) -> Finding | None:
    if not order or order[:2] != order[2:]:
        return None
    signal = f"The skills {quote(order[0])} and {quote(order[1])} alternate."
    return Finding(key="skills", signal=signal, impact=IMPACT, action=ACTION)
