"""What the modules in a host's folder must provide. For type checking only."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Protocol

from selfsense.engine.firing import Hook, Route
from selfsense.hosts.installing import Note
from selfsense.hosts.moments import Moment
from selfsense.ledger.finding import Outcome

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.base.record import Json


class Payloads(Protocol):
    """The live side. Standard library only."""

    def read(self, name: str, payload: Json) -> Hook:
        """`name` is one of the host's `hook_names`. Raises ValueError if no session is named."""

    def reply(self, payload: Json, outcome: Outcome) -> Json:
        """The part of the outcome that the host honours at this hook, in its own form."""


class Transcripts(Protocol):
    def folders(self) -> list[Path]:
        """Where the host keeps its transcripts. They need not exist."""

    def recognises(self, record: Json) -> bool:
        """Whether this record shows the file to be this host's."""

    def route(self, path: Path) -> Route:
        """As far as the file shows how that session reached its model."""

    def moments(self, numbered: Iterable[tuple[int, Json]]) -> Iterator[Moment]: ...

    def window_of(self, path: Path) -> int:
        """The session's one context window, if it must be learnt from the whole file; else 0."""


class Installer(Protocol):
    @property
    def install(self) -> Any:
        """Behind `selfsense install NAME`. Its parameters are listed in commands/install.py."""

    @property
    def uninstall(self) -> Any: ...

    def skill_folders(self) -> list[Path]: ...

    def workspaces(self) -> list[Path]:
        """Where its sessions work if nobody chooses a folder."""

    def notes(self) -> Iterator[Note]:
        """For `doctor`. None if selfsense is not wired into this host."""
