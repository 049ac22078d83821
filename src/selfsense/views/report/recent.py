"""What one agent has lately done and been told. It is held as it is, and masked only if shown."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field

from selfsense.ledger.events import Calls, Delegated, Event, Narration, Prompt, Reply, SkillLoad
from selfsense.ledger.facts import Facts
from selfsense.ledger.turns import Todos
from selfsense.parse.call import Call
from selfsense.senses.fix_loop import ReportedFault


@dataclass(eq=False, slots=True)
class Done:
    call: Call
    order: int  # in this agent's ledger; 0 if the call never ran
    turn: int
    said: str  # the agent's last words before it
    calls_since_said: int


@dataclass(slots=True)
class Asked:
    prompt: Prompt
    turn: int
    reports_the_fault: bool  # it counted as a report of the fault in hand


@dataclass
class Recent:
    done: deque[Done] = field(default_factory=lambda: deque(maxlen=200))
    asked: deque[Asked] = field(default_factory=lambda: deque(maxlen=30))
    skills: deque[SkillLoad] = field(default_factory=lambda: deque(maxlen=4))
    todos: Todos = field(default_factory=Todos)
    turn: int = 0
    reply: str = ""
    said: str = ""
    calls_since_said: int = 0

    def note(self, event: Event, facts: Facts) -> None:
        """`facts` have had the event."""
        self.turn = facts.turn.number
        self.todos = facts.todos
        if isinstance(event, (Calls, Delegated)):
            self._note_calls(event.calls, self.said if isinstance(event, Calls) else "")
        elif isinstance(event, Narration) and event.text:
            self.said = event.text
            self.calls_since_said = 0
        elif isinstance(event, Reply):
            self.reply = event.text
        elif isinstance(event, SkillLoad):
            self.skills.append(event)
        elif isinstance(event, Prompt):
            self.asked.append(
                Asked(event, self.turn, ReportedFault.of(facts).last_turn == self.turn)
            )
            self.said = ""

    def _note_calls(self, calls: list[Call], said: str) -> None:
        for call in calls:
            self.done.append(Done(call, call.order, self.turn, said, self.calls_since_said))
        self.calls_since_said += len(calls)

    def at(self, orders: list[int]) -> list[Done]:
        """The calls at these places in the ledger. An edit's place is just before its call's."""
        return [
            each
            for each in self.done
            if any(0 < each.order - len(each.call.edits) <= order <= each.order for order in orders)
        ]

    def after(self, first: Done, last: Done | None = None) -> list[Done]:
        """Those between the two."""
        done = list(self.done)
        return done[done.index(first) + 1 : done.index(last) if last else None]

    def in_turn(self, turn: int) -> list[Done]:
        return [each for each in self.done if each.turn == turn]
