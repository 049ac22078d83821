"""What a check has found, and the rules under which it is filed."""

from __future__ import annotations

from selfsense.base.record import Record, list_of
from selfsense.config.settings import STATES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    Severity = Literal["low", "medium", "high"]

RANK = {"low": 1, "medium": 2, "high": 3}

BY_REVIEW = "review"
SECOND_READER = "second-reader"  # by this name all its findings are snoozed

SENSES = (
    "goal-proximity",
    "confidence-topography",
    "drift-detection",
    "capability-boundary",
    "session-quality",
)
TITLES = {rule: rule.replace("-", " ").title() for rule in STATES + SENSES}


class Finding(Record):
    UNSTORED = ("rests_on", "since_turn")

    key: str = ""  # a check's findings with the same key are one episode
    severity: Severity = "low"
    signal: str = ""  # this and the impact are for both readers, so neither is "you"
    impact: str = ""
    action: str = ""
    self_check: bool = False  # it is not proven, so its action is a question, for the model alone
    to_model: str = ""  # replaces the signal in what the model reads
    to_person: str = ""  # tells the person even below `high`
    only_to_person: bool = False  # the model has heard enough of it
    about_the_call: bool = False  # it is said before the call runs
    asks: bool = False  # the person should approve the call first
    denies: bool = False  # the call must not run
    continues: bool = False  # the agent should hear it before its turn ends
    receipt: str = ""  # its line in the receipt, if it has one
    lasts: bool = False  # it fails `selfsense receipt` for as long as it holds
    subjects: list[str] = []  # what it is about, in its check's own terms
    line: int = 0  # of the transcript, if an earlier event raised it
    by: str = ""  # `review`, if it is the second reader's opinion
    quote: str = ""  # what that rests on
    sure: int = 0  # from 0 to 100
    rests_on: list[int] = []  # calls and edits, by their places in the ledger's order
    since_turn: int = 0  # the first of your prompts that it rests on, if not only the last

    # The engine fills these in.
    check: str = ""
    rule: str = ""
    spoken: bool = False
    shown: bool = False
    at: float = 0.0

    @property
    def rank(self) -> int:
        return RANK[self.severity]

    @property
    def title(self) -> str:
        return TITLES[self.rule]

    @property
    def episode(self) -> str:
        return f"{self.check}:{self.key}"

    @property
    def finder(self) -> str:
        """To be wrong in the second reader's opinion does not count against the check itself."""
        return f"{self.by}-{self.check}" if self.by else self.check


# What one hook found and has to say.


class Outcome(Record):
    findings: list[Finding] = list_of(Finding)
    faults: list[tuple[str, Exception]] = []  # our own failures, each with the part that failed
    to_model: str = ""
    to_person: str = ""
    answer: str = ""  # to a slash command, in place of the model's
    receipt: str = ""  # also at the end of `to_person`
    asks: bool = False  # the person should approve the command first
    denies: bool = False  # the call must not run, and `to_model` says why
    restores: bool = False  # `to_model` is a handoff
    continues: bool = False  # the turn goes on, with `to_model` as the reason
    command: str = ""  # of ours, whose output the model is to be given
    wants_reading: bool = False  # a turn waits for the model that the host lends
    is_first_ever: bool = False  # this session is the first since the plugin was installed
    is_duplicate: bool = False  # another installation has handled this payload

    def tell_person(self, note: str) -> None:
        self.to_person = f"{self.to_person}\n{note}".strip()
