"""The agent's own to-do list."""

from __future__ import annotations

from selfsense.base.lists import drop_oldest
from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.call import Call


class Todos(Record):
    open: dict[str, str] = {}  # their texts, by id
    turn: int = 0  # when the list was last changed

    def note(self, call: Call, turn: int) -> None:
        if not call.todos and not call.replaces_todos:
            return
        self.turn = turn
        if call.replaces_todos:
            self.open = {}
        for todo in call.todos:
            if not todo.open:
                self.open.pop(todo.id, None)
            elif todo.text:
                self.open[todo.id] = todo.text
        drop_oldest(self.open, 30)
