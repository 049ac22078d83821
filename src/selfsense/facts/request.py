"""What the person has asked for."""

from __future__ import annotations

from selfsense.base.record import Record
from selfsense.base.secrets.masking import excerpt
from selfsense.readers.terms import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.facts.prompt import PromptReading
    from selfsense.facts.turns import Turn

LONGEST_GOAL = 500
SHORT_PROMPT = 200
LONGEST_REQUEST = 3000
GOAL_TERMS = 3  # with fewer, a prompt steers the request rather than replacing it


class Request(Record):
    goal: str = ""
    whole: str = ""  # the prompt that set the goal, if the goal is only a part of it
    plan: str = ""  # that the person approved for it
    turn: int = 0  # in which it was set
    is_open: bool = True  # no reply has come since, or the person has said to go on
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
        if turn.topic == "new" or prompt.signs_off:
            self.plan = ""
        text = _goal_in(prompt, rest, turn)
        self.is_open = self.is_open or prompt.goes_on
        if text and (len(terms(text)) >= GOAL_TERMS or turn.topic != "same" or not self.goal):
            self.goal = excerpt(text, LONGEST_GOAL)
            is_long = len(prompt.text) > SHORT_PROMPT
            self.whole = excerpt(prompt.text, LONGEST_REQUEST) if is_long else ""
            self.turn = turn.number
            self.is_open = True

    def note_plan(self, text: str) -> None:
        self.plan = excerpt(text, 4000)
        if self.whole[:SHORT_PROMPT] == self.plan[:SHORT_PROMPT]:  # the prompt was the plan
            self.whole = self.goal[:SHORT_PROMPT]

    def set_goal(self, text: str) -> None:
        self.goal = excerpt(text, LONGEST_GOAL)
        self.whole = ""
        self.is_open = True
        self.terms = terms(text, 150)


def _goal_in(prompt: PromptReading, rest: str, turn: Turn) -> str:
    only_instructs = bool(prompt.typed) and not rest
    if prompt.is_assent or only_instructs:
        return ""
    if len(prompt.text) > 1200 and not turn.pinned:
        return prompt.text
    return rest
