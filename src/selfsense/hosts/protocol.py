"""What a host's folder must provide. For type checking only; hooks never import it.

A host's `host.py` meets `Host`. Each of its other parts is a module that is imported only when it
is asked for, so that a hook loads no installer.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Protocol

from selfsense.hosts.diagnosis import Note
from selfsense.hosts.hook import Hook
from selfsense.hosts.moments import Moment
from selfsense.ledger.finding import Outcome
from selfsense.model.route import Route
from selfsense.parse.call import Call
from selfsense.review.model import Model
from selfsense.rules.loading import Loading

Json = dict[str, Any]


class Payloads(Protocol):
    """The live side. Standard library only."""

    def read(self, name: str, payload: Json) -> Hook:
        """`name` is one of the host's `HOOK_NAMES`. Raises ValueError if no session is named."""

    def reply(self, payload: Json, outcome: Outcome) -> Json:
        """The part of the outcome that the host honours at this hook, in its own form."""


class Tools(Protocol):
    """Shared by the live side and the transcripts, so that both see the same calls."""

    def call(self, name: str, given: Json, result: object, flagged: bool, root: str) -> Call:
        """`flagged` means that the host itself called it an error."""


class Transcripts(Protocol):
    def folders(self) -> list[Path]:
        """Where the host keeps its transcripts. They need not exist."""

    def whole_file(self, path: Path) -> list[tuple[int, Json]] | None:
        """The numbered records of a file that is not JSON Lines; None for any other file."""

    def recognises(self, record: Json) -> bool:
        """Whether this record shows the file to be this host's."""

    def window(self, path: Path) -> int:
        """The session's one context window, if it must be learnt from the whole file; else 0."""

    def route(self, path: Path) -> Route:
        """As far as the file shows how that session reached its model."""

    def moments(self, numbered: Iterable[tuple[int, Json]]) -> Iterator[Moment]: ...


class Installer(Protocol):
    @property
    def install(self) -> Any:
        """The typer command behind `selfsense install NAME`; its options are the host's own."""

    @property
    def uninstall(self) -> Any: ...

    def skill_folders(self) -> list[Path]: ...

    def workspaces(self) -> list[Path]:
        """Where its sessions work if nobody chooses a folder."""


class Doctor(Protocol):
    def notes(self) -> Iterator[Note]:
        """None if selfsense is not wired into this host."""


class Host(Protocol):
    NAME: str  # stored in snapshots and logs, and typed after `selfsense install`
    TITLE: str
    SMALL_MODEL: str  # for the second reader; empty if only the person's usual one is known

    @property
    def HOOK_NAMES(self) -> tuple[str, ...]:
        """What its installed commands give to `run.py hook`. A released name must stay."""

    def current_session(self) -> str:
        """The session in which this command runs, if the host says."""

    def instructions(self, project: str) -> Loading:
        """The files that it would load for the model there."""

    def child(self, model: str, route: Route) -> Model | None:
        """Itself as a bare model, on that route. None if it is not installed here."""

    def payloads(self) -> Payloads: ...

    def tools(self) -> Tools: ...

    def transcripts(self) -> Transcripts: ...

    def installer(self) -> Installer: ...

    def doctor(self) -> Doctor: ...
