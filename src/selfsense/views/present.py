"""A session as things stand now: after a fresh look at the working tree, which is not kept."""

import os

from selfsense.config.settings import load
from selfsense.engine.session import Session
from selfsense.engine.snapshots import views_folder
from selfsense.engine.step import step
from selfsense.ledger.finding import Outcome
from selfsense.parse.call import Run
from selfsense.workspace import paths
from selfsense.workspace import version as versions
from selfsense.workspace.watch import Watch

TREE = "tree now"  # in the cursor of the copy


def brought_up_to_date(session: Session) -> Session:
    """What was changed or restored since its last hook counts too."""
    if not session.cursor.get("looks", {}).get("roots"):
        return session
    watch = Watch(views_folder(), session.id, session.project, keeps_copies=False)
    watch.is_trial = True
    watch.cover(session.cursor["looks"]["roots"])
    settings, _ = load(session.project)
    for event in watch.at_rest(watch.roots, is_new_turn=False):
        step(session, event, settings, Outcome())
    session.cursor[TREE] = watch.trees.get(paths.worktree_of(session.project) or "", "")
    return session


def is_on_this_tree(run: Run, session: Session) -> bool:
    if run.tree and session.cursor.get(TREE):
        return bool(run.tree == session.cursor[TREE])
    # With no look to go by, nothing in the project may be newer than the run.
    is_fresh = session.facts.ledger.is_fresh(run) and os.path.isdir(session.project)
    return is_fresh and not _has_changed_since(session.project, run.at)


def _has_changed_since(project: str, moment: float) -> bool:
    for place, folders, names in os.walk(project):
        folders[:] = [
            name for name in folders if name != ".git" and not paths.is_output(f"{name}/")
        ]
        inside = [os.path.join(place, name) for name in names if not paths.is_output(name)]
        if any(versions.changed_at(path) > moment for path in [place, *inside]):
            return True
    return False
