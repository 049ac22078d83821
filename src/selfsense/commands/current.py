"""The session that a command is about, as things stand now."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager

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


def last_with_work(wanted: str | None) -> Session | None:
    """After a crash, the current session may be a new one in which nothing has been asked."""
    stored = Snapshot(wanted or current_session())
    if stored.exists() or wanted:
        known = [stored.load()] if stored.exists() else catalog.recent()
        session = _named(stored.id, [each for each in known if not each.agent])
        if session.facts.turn.number:
            return session
    # Sessions of release 0.3.0 have no marker.
    found = catalog.sessions_marked(catalog.WORKED, ".") or catalog.recent()
    here = [each for each in found if _checkout(each.project) == _checkout(".") and not each.agent]
    return next((each for each in here if each.facts.turn.number), None)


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
    if events := take_spooled(session, Snapshot(session.id).spooled()):
        settings, _ = load(session.project)
        for event in events:
            step(session, event, settings, Outcome())
    return brought_up_to_date(session)
