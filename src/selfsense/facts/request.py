"""What the person has asked for."""

from __future__ import annotations

from selfsense.base.lists import appended
from selfsense.base.record import Record
from selfsense.base.secrets import excerpt
from selfsense.readers.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.facts.turns import Turn
    from selfsense.readers.prose.prompt import PromptReading

LONGEST_GOAL = 500
SHORT_PROMPT = 200
MOST_LATEST_PROMPTS = 3
GOAL_TERMS = 3  # with fewer, a prompt steers the request rather than replacing it
MOST_TERMS = 150


class Request(Record):
    goal: str = ""
    latest_prompts: list[str] = []
    terms: list[int] = []
    background: list[int] = []  # terms of the topic before this turn
    english: bool = True
    follows_on: bool = False  # the prompt points to something else, so its own words say little

    def note_wording(self, prompt: PromptReading, is_first: bool) -> None:
        self.terms = prompt.terms
        self.follows_on = prompt.follows_on and not is_first
        if not prompt.is_assent:
            self.english = prompt.is_english

    def note_goal(self, prompt: PromptReading, rest: str, turn: Turn, topic: list[int]) -> None:
        """`rest` is the prompt without its instructions, and `topic` the terms of its topic."""
        self.background = topic if turn.topic == "same" else []
        if turn.topic == "new":
            self.latest_prompts = []
        text = _goal_in(prompt, rest, turn)
        if not text:
            return
        if len(terms(text)) >= GOAL_TERMS or turn.topic != "same" or not self.goal:
            self.goal = excerpt(text, LONGEST_GOAL)
        if len(text) <= SHORT_PROMPT:
            short = excerpt(text, SHORT_PROMPT)
            self.latest_prompts = appended(self.latest_prompts, short, MOST_LATEST_PROMPTS)

    def set_goal(self, text: str) -> None:
        self.goal = excerpt(text, LONGEST_GOAL)
        self.terms = terms(text, MOST_TERMS)


def _goal_in(prompt: PromptReading, rest: str, turn: Turn) -> str:
    only_instructs = bool(prompt.typed) and not rest
    if prompt.is_assent or only_instructs:
        return ""
    if prompt.has_paste and not turn.pinned:
        return prompt.text
    return rest
