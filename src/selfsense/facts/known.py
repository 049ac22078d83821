"""All that is known about one session or subagent. Every list and map in it is bounded."""

from __future__ import annotations

from selfsense.base.record import Record
from selfsense.facts.activity import Activity
from selfsense.facts.context import Context
from selfsense.facts.dead_ends import DeadEnds
from selfsense.facts.history import History
from selfsense.facts.ledger.ledger import Ledger
from selfsense.facts.memory import Memory
from selfsense.facts.narration import Narrated
from selfsense.facts.permissions import Permissions
from selfsense.facts.pins import Pins
from selfsense.facts.repetitions import Repetitions
from selfsense.facts.reported_fault import ReportedFault
from selfsense.facts.request import Request
from selfsense.facts.skills import Skills
from selfsense.facts.steps import Steps
from selfsense.facts.streaks import Streaks
from selfsense.facts.todos import Todos
from selfsense.facts.topics import Topics
from selfsense.facts.turns import Turn, Turns
from selfsense.house_rules.in_force import HouseRules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    State = TypeVar("State", bound=Record)


class Facts(Record):
    activity: Activity = Activity()
    context: Context = Context()
    dead_ends: DeadEnds = DeadEnds()
    history: History = History()
    house_rules: HouseRules = HouseRules()
    ledger: Ledger = Ledger()
    memory: Memory = Memory()
    narration: Narrated = Narrated()
    passwords: list[int] = []  # the fingerprints of those that the person has typed
    permissions: Permissions = Permissions()
    pins: Pins = Pins()
    repetitions: Repetitions = Repetitions()
    reported_fault: ReportedFault = ReportedFault()
    request: Request = Request()
    skills: Skills = Skills()
    steps: Steps = Steps()
    streaks: Streaks = Streaks()
    todos: Todos = Todos()
    topics: Topics = Topics()
    turns: Turns = Turns()
    checks: dict[str, Any] = {}  # the state that a check or a score keeps for itself

    @property
    def turn(self) -> Turn:
        return self.turns.current

    def inherit(self, parent: Facts) -> None:
        """A subagent is held to its parent's rules, has its permissions, and shares its work."""
        self.house_rules = parent.house_rules
        self.passwords = parent.passwords
        self.steps = parent.steps
        self.ledger.changes.files = parent.ledger.changes.files | self.ledger.changes.files
        permitted = parent.permissions.current(parent.turn.number)
        self.permissions.given = dict.fromkeys(permitted, self.turn.number)

    def state_of(self, owner: str, kind: type[State]) -> State:
        """It stays plain data until it is asked for, since its owner may not be loaded."""
        state = self.checks.get(owner, {})
        if isinstance(state, kind):
            return state
        self.checks[owner] = loaded = kind.load(state)
        return loaded
