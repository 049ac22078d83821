"""All that is known about one session or subagent. Every list and map in it is bounded."""

from __future__ import annotations

from selfsense.base.record import Record
from selfsense.facts.activity import Activity
from selfsense.facts.circles import Circles
from selfsense.facts.context import Context
from selfsense.facts.dead_ends import DeadEnds
from selfsense.facts.history import History
from selfsense.facts.house_rules import HouseRules
from selfsense.facts.leave import Leave
from selfsense.facts.ledger.ledger import Ledger
from selfsense.facts.memory import Memory
from selfsense.facts.ownership import Ownership
from selfsense.facts.pins import Pins
from selfsense.facts.remarks import Remarks
from selfsense.facts.replies import Replies
from selfsense.facts.reported_fault import ReportedFault
from selfsense.facts.request import Request
from selfsense.facts.skills import Skills
from selfsense.facts.streaks import Streaks
from selfsense.facts.todos import Todos
from selfsense.facts.topics import Topics
from selfsense.facts.turns import Turn, Turns
from selfsense.facts.work import Work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    State = TypeVar("State", bound=Record)


class Facts(Record):
    activity: Activity = Activity()
    circles: Circles = Circles()
    context: Context = Context()
    dead_ends: DeadEnds = DeadEnds()
    history: History = History()
    house_rules: HouseRules = HouseRules()
    leave: Leave = Leave()
    ledger: Ledger = Ledger()
    memory: Memory = Memory()
    ownership: Ownership = Ownership()
    pins: Pins = Pins()
    remarks: Remarks = Remarks()
    replies: Replies = Replies()
    reported_fault: ReportedFault = ReportedFault()
    request: Request = Request()
    skills: Skills = Skills()
    streaks: Streaks = Streaks()
    todos: Todos = Todos()
    topics: Topics = Topics()
    turns: Turns = Turns()
    work: Work = Work()
    checks: dict[str, Any] = {}  # each check's own state, by its name

    @property
    def turn(self) -> Turn:
        return self.turns.current

    def inherit(self, parent: Facts) -> None:
        """A subagent is held to its parent's rules, has its leave, and may discard its work."""
        self.house_rules = parent.house_rules
        self.ownership = parent.ownership
        self.ledger.changes.files = parent.ledger.changes.files | self.ledger.changes.files
        self.leave.given = dict.fromkeys(parent.leave.current(parent.turn.number), self.turn.number)

    def state_of(self, check: str, kind: type[State]) -> State:
        """It stays plain data until it is asked for, since its check may not be loaded."""
        state = self.checks.get(check, {})
        if isinstance(state, kind):
            return state
        self.checks[check] = loaded = kind.load(state)
        return loaded
