"""One versioned snapshot for each session and subagent, changed under a lock and replaced by rename."""

from __future__ import annotations

import os
import time

from selfsense import files
from selfsense.engine.session import Session
from selfsense.store import log
from selfsense.system import folder, try_lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

VERSION = 1
PATIENCE = 1.0  # seconds to wait for the lock
LARGEST = 1024 * 1024


def sessions_folder() -> str:
    return os.path.join(folder("state"), "sessions")


def stem(session: str, agent: str = "") -> str:
    """The path of a session's files, less their endings. An id is never trusted as a name."""
    readable = "".join(c for c in session[:40] if c.isascii() and (c.isalnum() or c == "-"))
    return os.path.join(sessions_folder(), f"{readable}_{files.digest(f'{session} {agent}')}")


class Snapshot:
    """`with Snapshot(...) as held:` waits for the lock; `held.locked` says whether it came."""

    def __init__(self, session: str, agent: str = "") -> None:
        self.id, self.agent, self.stem = session, agent, stem(session, agent)
        self.path = f"{self.stem}.json"
        self.locked = False

    def __enter__(self) -> Snapshot:
        self.lock = files.private(f"{self.stem}.lock", os.O_CREAT | os.O_RDWR)
        deadline = time.monotonic() + PATIENCE
        while not (locked := try_lock(self.lock)) and time.monotonic() < deadline:
            time.sleep(0.004)
        self.locked = locked
        return self

    def __exit__(self, *_: object) -> None:
        os.close(self.lock)

    def load(self) -> Session:
        try:
            return read(self.path)
        except NewerFormat:
            # Leave it whole for the release that wrote it, and keep ours beside it.
            self.path = f"{self.stem}.v{VERSION}.json"
            if not os.path.exists(self.path):
                log.fault("state", "a session's state is from a newer selfsense; it was left as it is")
            return self.load()
        except FileNotFoundError:
            return self.fresh()
        except ValueError:
            return self.set_aside()

    def spooled(self) -> list[str]:
        """The files of events that could not get the lock, oldest first."""
        return [path for path in files.listing(f"{self.stem}.spool") if path.endswith(".json")]

    def fresh(self) -> Session:
        session = Session()
        session.id, session.agent = self.id, self.agent
        return session

    def set_aside(self) -> Session:
        os.replace(self.path, f"{self.stem}.damaged")
        log.fault("state", "a session's state was damaged; it was set aside and begun afresh")
        return self.fresh()

    def save(self, session: Session) -> None:
        # One name for the draft will do under the lock, and a killed hook then leaves no litter.
        with open(f"{self.stem}.tmp", "wb", opener=files.private) as file:
            file.write(files.to_json({"version": VERSION, **vars(session)}))
        os.replace(f"{self.stem}.tmp", self.path)


class NewerFormat(Exception):
    pass


def read(path: str) -> Session:
    """Raises ValueError if it is damaged. Fields that it lacks get their defaults."""
    with open(path, "rb") as file:
        stored: Any = files.from_json(file.read(LARGEST))
    if not isinstance(stored, dict) or not isinstance(version := stored.pop("version", None), int):
        raise ValueError("not a snapshot")
    if version > VERSION:
        raise NewerFormat(path)
    session = Session()
    fields = vars(session)
    if any(fields.get(name) is not None and type(value) is not type(fields[name]) for name, value in stored.items()):
        raise ValueError("a field has the wrong type")
    fields.update(stored)
    return session
