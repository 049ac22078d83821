"""What the person has asked for, and what they have permitted."""

from __future__ import annotations

from selfsense.base.lists import drop_oldest
from selfsense.base.masking import excerpt
from selfsense.base.record import Record
from selfsense.parse.terms import share, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.ledger.turns import Turn
    from selfsense.parse.prompt import PromptReading


# What the person has asked for.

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


# What the person has asked for or agreed to: hazardous commands, and ways to ease a check.

LONGEST_AGREEMENT = 5  # terms; a longer answer to an offer is about something else


class Permissions(Record):
    UNSTORED = ("prescribed",)

    given: dict[str, int] = {}  # the turn for which each was given
    prescribed: list[str] = []  # by an instruction; it is found before a hazardous call
    offered: list[str] = []  # what the last reply asked about
    question: str = ""  # in its own words
    options: dict[str, str] = {}  # that it numbered

    def note_prompt(self, prompt: PromptReading, turn: Turn) -> None:
        # A permission is for one request. "Go on" and "try again" belong to the request before.
        carried = self.current(turn.number - 1) if prompt.is_assent else []
        self.given = {}
        self.give(carried + prompt.hazards, turn.number)
        if prompt.typed.strip(" .)") in self.options:
            from selfsense.parse.permissions import offered_in

            self.give(offered_in(self.agreed_to(prompt, turn)), turn.number)
        elif self.is_agreement(prompt, turn):
            self.give(self.offered, turn.number)

    def is_agreement(self, prompt: PromptReading, turn: Turn) -> bool:
        """A yes, or the question's own words. Another short request is none."""
        if len(prompt.terms) > LONGEST_AGREEMENT or turn.objection or prompt.declines:
            return False
        return prompt.says_yes or share(prompt.terms, terms(self.question)) == 1

    def agreed_to(self, prompt: PromptReading, turn: Turn) -> str:
        if not self.is_agreement(prompt, turn):
            return ""
        return self.options.get(prompt.typed.strip(" .)"), self.question)

    def give(self, hazards: list[str], turn: int) -> None:
        self.given |= dict.fromkeys(hazards, turn)
        drop_oldest(self.given, 100)

    def current(self, turn: int) -> list[str]:
        return [hazard for hazard, given_for in self.given.items() if given_for == turn]

    def covers(self, hazard: str, turn: int) -> bool:
        return self.given.get(hazard) == turn

    def covers_any(self, permissions: list[str], turn: int) -> bool:
        return any(self.covers(each, turn) for each in permissions)
