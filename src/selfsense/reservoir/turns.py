"""When you spoke, and until when the agent then worked. Git cannot tell its commits from yours."""

from __future__ import annotations

import os
import time

from selfsense.base import files, repository
from selfsense.base.record import Record
from selfsense.base.system import DAY, HOUR, folder

# The reservoir's only memory: empty files, whose modification time is when they expire.

GRACE_SECONDS = 5  # a marker that is being made has no expiry yet


def make_marker(name: str, expiry: float) -> bool:
    """True for the one caller that made it."""
    if not files.claim(_path(name)):
        return False
    os.utime(_path(name), (expiry, expiry))
    return True


def rename_marker(name: str, new_name: str, expiry: float) -> None:
    try:
        os.replace(_path(name), _path(new_name))
        os.utime(_path(new_name), (expiry, expiry))
    except FileNotFoundError:
        pass  # another hook got there first


def live_markers(prefix: str = "") -> set[str]:
    """The names that begin so. Those that have expired are deleted on the way."""
    names = set()
    for path in files.listing(_folder()):
        name = os.path.basename(path)
        if not name.startswith(prefix):
            continue
        if _has_expired(path):
            files.remove(path)
        else:
            names.add(name)
    return names


def _has_expired(path: str) -> bool:
    try:
        return os.path.getmtime(path) < time.time() - GRACE_SECONDS
    except OSError:
        return True


def _folder() -> str:
    return os.path.join(folder("state"), "reservoir")


def _path(name: str) -> str:
    return os.path.join(_folder(), name)


# When the person spoke, and until when the agent then worked.
# Git cannot tell the agent's commits from theirs, but these times can. A turn is one empty marker,
# named `turn-SESSION-REPOSITORY-START-END`. One of a run that nobody attends begins with `run-`.

PREFIX, UNATTENDED = "turn-", "run-"
LEASE = 600  # seconds by which an unattended run may outlast its last sign of life
LONGEST_TURN = DAY  # a session that is killed never says that its turn is over


class Turn(Record):
    session: str = ""  # a hash, as is the repository
    repository: str = ""
    prefix: str = PREFIX
    start: int = 0
    end: int = 0  # the latest that it could be, while the agent is still at work

    @property
    def name(self) -> str:
        return f"{self.prefix}{self.session}-{self.repository}-{self.start}-{self.end}"

    def expiry(self, window_hours: float) -> float:
        return self.end + window_hours * HOUR


def begin(session: str, root: str, window_hours: float) -> None:
    """The person has spoken."""
    finish(session, window_hours)  # no hook fires when they interrupt a turn
    now = int(time.time())
    turn = Turn(
        session=files.digest(session),
        repository=_repository(root),
        start=now,
        end=now + LONGEST_TURN,
    )
    make_marker(turn.name, turn.expiry(window_hours))


def resume(session: str, window_hours: float) -> None:
    """The agent is at work, though it may have stopped once since the person last spoke."""
    if turn := _latest(session):
        _move_end(turn, turn.start + LONGEST_TURN, window_hours)


def finish(session: str, window_hours: float) -> None:
    if turn := _latest(session):
        _move_end(turn, min(turn.end, int(time.time())), window_hours)


def run_goes_on(
    session: str, root: str, window_hours: float, is_new: bool, has_ended: bool
) -> None:
    """Nobody attends it, so nothing that it commits is the person's decision."""
    now = int(time.time())
    end = now if has_ended else now + LEASE
    known = _known(f"{UNATTENDED}{files.digest(session)}-")
    if known and (known[-1].end > now or not is_new):
        _move_end(known[-1], end, window_hours)
    elif not has_ended:
        run = Turn(
            prefix=UNATTENDED,
            session=files.digest(session),
            repository=_repository(root),
            # Git counts whole seconds. A commit of this one came first: `git commit && claude -p`.
            start=now + 1,
            end=end,
        )
        make_marker(run.name, run.expiry(window_hours))


def in_repository(root: str, prefix: str = PREFIX) -> list[Turn]:
    """Of every session and worktree, the earliest first."""
    repository = _repository(root)
    return [turn for turn in _known(prefix) if turn.repository == repository]


def during(turns: list[Turn], moment: int) -> Turn | None:
    """Where the turns of several sessions overlap, the one that began last."""
    return next((turn for turn in reversed(turns) if turn.start <= moment <= turn.end), None)


def _repository(root: str) -> str:
    return files.digest(repository.common(root))


def _latest(session: str) -> Turn | None:
    known = _known(f"{PREFIX}{files.digest(session)}-")
    return known[-1] if known else None


def _known(prefix: str) -> list[Turn]:
    turns = filter(None, map(_from_name, live_markers(prefix)))
    return sorted(turns, key=lambda turn: (turn.start, turn.end))


def _from_name(name: str) -> Turn | None:
    try:
        kind, session, repository, start, end = name.split("-")
        return Turn(
            prefix=f"{kind}-",
            session=session,
            repository=repository,
            start=int(start),
            end=int(end),
        )
    except ValueError:
        return None


def _move_end(turn: Turn, end: int, window_hours: float) -> None:
    if end != turn.end:
        moved = turn.replace(end=end)
        rename_marker(turn.name, moved.name, moved.expiry(window_hours))
