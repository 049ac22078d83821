"""The session that a command is about, as things stand now."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from selfsense.base.console import Unusable
from selfsense.base.display import printable
from selfsense.base.repository import main_checkout, repository_root
from selfsense.config.settings import load
from selfsense.engine import catalog
from selfsense.engine.session import Session
from selfsense.engine.snapshots import Snapshot, take_spooled, views_folder
from selfsense.engine.step import step
from selfsense.hosts.table import current_session
from selfsense.ledger.finding import Outcome
from selfsense.workspace import paths
from selfsense.workspace.watch import Watch

# A session as things stand now: after a fresh look at the working tree, which is not kept.

TREE = "tree now"  # in the cursor of the copy


def brought_up_to_date(session: Session, notes_losses: bool = False) -> Session:
    """What was changed or restored since its last hook counts too."""
    if not session.cursor.get("looks", {}).get("roots"):
        return session
    watch = Watch(views_folder(), session.id, session.project, keeps_copies=False)
    watch.is_trial, watch.notes_losses = True, notes_losses
    watch.cover(session.cursor["looks"]["roots"])
    settings, _ = load(session.project)
    for event in watch.at_rest(watch.roots, is_new_turn=False):
        step(session, event, settings, Outcome())
    session.cursor[TREE] = watch.trees.get(paths.worktree_of(session.project) or "", "")
    return session


def find_session(wanted: str | None) -> Session | None:
    """The one named; else the one that this command runs in; else the latest in this project."""
    if wanted:
        return _caught_up(_named(wanted))
    current = current_session()
    found = _main_sessions((lambda each: each.id == current) if current else of_this_project())
    return next(map(_caught_up, found), None)


def require_session(wanted: str | None) -> Session:
    session = find_session(wanted)
    if session is None:
        raise Unusable(
            "no session has been seen in this project. `selfsense doctor` checks the hooks."
        )
    return session


def last_with_work(wanted: str | None) -> Session | None:
    """After a crash, the current session may be a new one in which nothing has been asked."""
    stored = Snapshot(wanted or current_session())
    if stored.exists() or wanted:
        session = stored.load() if stored.exists() else _named(stored.id)
        if session.facts.turn.number:
            return session
    # Sessions of release 0.3.0 have no marker.
    found = catalog.sessions_marked(catalog.WORKED, ".") or _main_sessions(
        lambda each: _checkout(each.project) == _checkout(".")
    )
    return next((each for each in found if each.facts.turn.number), None)


def sessions_on(branch: str, since: float) -> list[Session]:
    """Those of this project, the oldest first. One whose branch is not known counts too."""
    here = _main_sessions(of_this_project(), time.time() - since)
    on_it = [each for each in here if not (branch and each.branches) or branch in each.branches]
    return [_caught_up(each) for each in reversed(on_it)]


@contextmanager
def changing(wanted: str | None) -> Iterator[Session]:
    with Snapshot(require_session(wanted).id) as held:
        if not held.locked:
            raise Unusable("the session is busy; try again.")
        session = held.load()
        yield session
        held.save(session)


def _named(wanted: str) -> Session:
    begun = list(_main_sessions(lambda each: each.id.startswith(wanted)))
    matches = [session for session in begun if session.id == wanted] or begun
    if len(matches) != 1:
        raise Unusable(
            f"{len(matches) or 'no'} sessions match {printable(wanted)!r}. "
            "`selfsense wip` lists the live ones."
        )
    return matches[0]


def _main_sessions(wanted: catalog.Filter, seconds: float = float("inf")) -> Iterator[Session]:
    return catalog.recent(seconds, lambda each: not each.agent and wanted(each))


def of_this_project() -> catalog.Filter:
    """The main checkout also sees the sessions of its worktrees."""
    here = _checkout(".")
    is_here = cache(lambda project: here in (_checkout(project), main_checkout(project)))
    return lambda session: is_here(session.project)


def _checkout(path: str) -> str:
    return os.path.realpath(repository_root(path) or path)


def _caught_up(session: Session) -> Session:
    """With the events that are still waiting for the lock."""
    if events := take_spooled(session, Snapshot(session.id).spooled()):
        settings, _ = load(session.project)
        for event in events:
            step(session, event, settings, Outcome())
    return brought_up_to_date(session)
