"""All that is known about one session or subagent. Every list and map in it is bounded."""

from __future__ import annotations

from selfsense.base.record import Record
from selfsense.ledger.ledger import Ledger
from selfsense.ledger.turns import (
    Activity,
    Context,
    Narrated,
    Permissions,
    Request,
    Todos,
    Trail,
    Turn,
    Turns,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar

    from typing_extensions import Self


class Facts(Record):
    """Each `Part` is one more field."""

    activity: Activity = Activity()
    context: Context = Context()
    ledger: Ledger = Ledger()
    narration: Narrated = Narrated()
    passwords: list[int] = []  # the fingerprints of those that the person has typed
    permissions: Permissions = Permissions()
    request: Request = Request()
    todos: Todos = Todos()
    trail: Trail = Trail()
    turns: Turns = Turns()
    checks: dict[str, Any] = {}  # the state that a check or a score keeps for itself

    @property
    def turn(self) -> Turn:
        return self.turns.current


class Part(Record):
    """What one state, sense or rule keeps. It is plain data until a hook asks for it."""

    NAME: ClassVar[str]  # under which it is stored

    @classmethod
    def of(cls, facts: Facts) -> Self:
        return cls._among(vars(facts))

    @classmethod
    def _among(cls, parts: dict[str, Any]) -> Self:
        part = parts.get(cls.NAME, {})
        if not isinstance(part, cls):
            parts[cls.NAME] = {}  # if it is damaged, it fails only this once
            part = parts[cls.NAME] = cls.load(part)
        return part


class CheckState(Part):
    """What a check or a score keeps for itself."""

    @classmethod
    def of(cls, facts: Facts) -> Self:
        return cls._among(facts.checks)
