"""Finding the session that a command is about."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

from selfsense.base.display import printable
from selfsense.base.repository import main_checkout, repository_root
from selfsense.base.user_files import Unusable
from selfsense.config.settings import load
from selfsense.engine import catalog, spool
from selfsense.engine.session import Session
from selfsense.engine.snapshots import Snapshot
from selfsense.engine.step import step
from selfsense.hosts.table import current_session
from selfsense.ledger.finding import Outcome
from selfsense.views.present import brought_up_to_date


def find_session(wanted: str | None) -> Session | None:
    """The one named; else the one that this command runs in; else the latest in this project."""
    known = [session for session in catalog.recent() if not session.agent]
    if wanted:
        return _caught_up(_named(wanted, known))
    if current := current_session():
        matches = [session for session in known if session.id == current]
    else:
        matches = [session for session in known if _is_here(session.project)]
    return _caught_up(matches[0]) if matches else None


def require_session(wanted: str | None) -> Session:
    session = find_session(wanted)
    if session is None:
        raise Unusable(
            "no session has been seen in this project. `selfsense doctor` checks the hooks."
        )
    return session


def sessions_on(branch: str, since: float) -> list[Session]:
    """Those of this project, the oldest first. One whose branch is not known counts too."""
    here = [each for each in catalog.recent() if not each.agent and _is_here(each.project)]
    on_it = [each for each in here if not (branch and each.branches) or branch in each.branches]
    return [_caught_up(each) for each in reversed(on_it) if each.updated >= since]


@contextmanager
def changing(wanted: str | None) -> Iterator[Session]:
    with Snapshot(require_session(wanted).id) as held:
        if not held.locked:
            raise Unusable("the session is busy; try again.")
        session = held.load()
        yield session
        held.save(session)


def _named(wanted: str, known: list[Session]) -> Session:
    exact = [session for session in known if session.id == wanted]
    matches = exact or [session for session in known if session.id.startswith(wanted)]
    if len(matches) != 1:
        raise Unusable(
            f"{len(matches) or 'no'} sessions match {printable(wanted)!r}. "
            "`selfsense wip` lists the live ones."
        )
    return matches[0]


def _is_here(project: str) -> bool:
    """The main checkout also sees the sessions of its worktrees."""
    return _checkout(".") in (_checkout(project), main_checkout(project))


def _checkout(path: str) -> str:
    return os.path.realpath(repository_root(path) or path)


def _caught_up(session: Session) -> Session:
    """With the events that are still waiting for the lock."""
    if events := spool.take(session, Snapshot(session.id).spooled()):
        settings, _ = load(session.project)
        for event in events:
            step(session, event, settings, Outcome())
    return brought_up_to_date(session)
