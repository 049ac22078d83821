"""A snapshot for each session and subagent, changed under a lock and replaced by rename."""

from __future__ import annotations

import os
import time

from selfsense.base import files
from selfsense.base.files import Lock
from selfsense.base.masking import mask
from selfsense.base.system import folder
from selfsense.engine import log
from selfsense.engine.firing import is_safe_in_a_name, sessions_folder
from selfsense.engine.session import Session
from selfsense.ledger import events
from selfsense.rules.rule import Instructions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


VERSION = 3
LARGEST = 4 * 1024 * 1024
HEADING = 4096  # bytes
IN_A_HEADING = {"id", "agent", "project", "updated", "ended", "unattended"}


class NewerFormat(Exception):
    pass


def views_folder() -> str:
    """For what each session saw at its last look at each worktree."""
    return os.path.join(folder("state"), "looks")


def stem(session: str, agent: str = "") -> str:
    """The path of a session's files, less their endings. An id is never trusted as a name."""
    readable = "".join(filter(is_safe_in_a_name, session[:40]))
    return os.path.join(sessions_folder(), f"{readable}_{files.digest(f'{session} {agent}')}")


class Snapshot:
    """`with Snapshot(...) as held:` waits for the lock, and `held.locked` says whether it came."""

    def __init__(self, session: str, agent: str = "") -> None:
        self.id = session
        self.agent = agent
        self.stem = stem(session, agent)
        self.path = f"{self.stem}.json"
        self.locked = False
        self.was_damaged = False
        # One name for the draft will do under the lock, and a killed hook then leaves no litter.
        self.draft = f"{self.stem}.tmp"

    def __enter__(self) -> Snapshot:
        self.lock = Lock(f"{self.stem}.lock")
        taken = self.lock.take()
        self.locked = taken is not False
        # With no locks to be had, parallel hooks may lose an event, but must not share a draft.
        if taken is None:
            self.draft = f"{self.stem}.{os.getpid()}.tmp"
        return self

    def __exit__(self, *_: object) -> None:
        self.lock.release()

    def exists(self) -> bool:
        return os.path.exists(self.path)

    def load(self) -> Session:
        try:
            return read(self.path)
        except NewerFormat:
            # Leave it whole for the release that wrote it, and keep ours beside it.
            self.path = f"{self.stem}.v{VERSION}.json"
            if not self.exists():
                log.fault(
                    "state", "a session's state is from a newer selfsense; it was left as it is"
                )
            return self.load()
        except FileNotFoundError:
            pass
        except ValueError:
            self.set_aside()
        return self.afresh()

    def afresh(self) -> Session:
        return Session(id=self.id, agent=self.agent)

    def set_aside(self) -> None:
        os.replace(self.path, f"{self.stem}.damaged")
        self.was_damaged = True
        log.fault("state", "a session's state was damaged; it was set aside and begun afresh")

    def spooled(self) -> list[str]:
        """The files of events that could not get the lock, oldest first."""
        return [path for path in files.listing(f"{self.stem}.spool") if path.endswith(".json")]

    def save(self, session: Session) -> None:
        with open(self.draft, "wb", opener=files.private) as file:
            file.write(files.to_json({"version": VERSION, **session.stored()}))
        os.replace(self.draft, self.path)


def read(path: str) -> Session:
    """Raises ValueError if it is damaged. Fields that it lacks get their defaults."""
    with open(path, "rb") as file:
        stored = files.from_json(file.read(LARGEST))
    if not isinstance(stored, dict) or not isinstance(stored.get("version"), int):
        raise ValueError("it is no snapshot")
    version = stored.pop("version")
    if version > VERSION:
        raise NewerFormat(path)
    if version == 1:
        from selfsense.engine.migrations import from_version_1

        stored = from_version_1(stored)
    if version <= 2:
        from selfsense.engine.migrations import from_version_2

        stored = from_version_2(stored)
    return Session.load(stored)


def heading_of(path: str) -> Session:
    """Only whose it is, and when it was active: its other fields may be empty.

    Those come first in the file, and cost a thirtieth of the whole. Raises as `read` does.
    """
    start, is_found, _ = files.read(path, HEADING).partition(b',"cursor":')
    stored = files.object_in(start + b"}") if is_found else {}
    is_whole = stored.pop("version", None) == VERSION and IN_A_HEADING.issubset(stored)
    return Session.load(stored) if is_whole else read(path)


# Events that could not get the lock wait here for the next hook that does.

SPOOL_VERSION = 2
# The classes' names are stored, and a test holds them fixed.
KINDS: dict[str, Any] = {
    kind.__name__: kind for kind in (*events.Event.__subclasses__(), Instructions)
}


def spool(stem: str, waiting: list[events.Event], fingerprint: str, origin: str) -> None:
    entry = {
        "version": SPOOL_VERSION,
        "fingerprint": fingerprint,
        "origin": origin,
        "events": list(map(_row, waiting)),
    }
    path = os.path.join(f"{stem}.spool", f"{time.time_ns()}-{os.getpid()}.json")
    files.replace(path, files.to_json(entry))


def take_spooled(session: Session, paths: list[str]) -> list[events.Event]:
    """The events that no other installation has handled. A damaged file holds none."""
    taken = []
    for path in paths:
        try:
            entry = files.read_json(path)
            found = [_event(row, entry["version"]) for row in entry["events"]]
            if not session.is_duplicate(entry["fingerprint"], entry["origin"]):
                taken += found
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            continue
    return taken


def _row(event: events.Event) -> dict[str, Any]:
    row = {"event": type(event).__name__, **event.stored()}
    if "text" in row:
        row["text"] = mask(row["text"])
    if "jobs" in row:
        row["jobs"] = {job: mask(command) for job, command in row["jobs"].items()}
    if "choices" in row:
        row["choices"] = [list(map(mask, choice)) for choice in row["choices"]]
    return row


def _event(row: dict[str, Any], version: int) -> events.Event:
    kind: type[events.Event] = KINDS[row.pop("event")]
    if version == 1:
        from selfsense.engine.migrations import event_from_version_1

        row = event_from_version_1(row)
    return kind.load(row)
