"""Topics: which one a prompt belongs to, and when one is closed."""

from __future__ import annotations

from selfsense.base.lists import appended, merge
from selfsense.base.record import Record, list_of
from selfsense.base.secrets.masking import excerpt
from selfsense.facts.known import Part
from selfsense.readers.terms import share, signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.facts.prompt import PromptReading
    from selfsense.facts.turns import Turn, Turns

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
