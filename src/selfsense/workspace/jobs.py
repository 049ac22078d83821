"""The commands that the agent has left running, which go on changing files between its calls."""

from __future__ import annotations

import time

from selfsense.base.lists import merge
from selfsense.parse.paths import language_of
from selfsense.workspace import paths
from selfsense.workspace.causes import Causes, commands_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.workspace.view import View
    from selfsense.workspace.worktree import Difference, Worktree

SECONDS_AT_WORK = 3600  # not every host says when one has ended
SECONDS_STARTING = 300  # in which it is a suspect for what it does not name


def note_started(tree: Worktree, causes: Causes) -> None:
    for call in causes.calls:
        if not call.is_left_running:
            continue
        from selfsense.workspace import clues

        view = tree.view
        found = causes.clues_of(call)
        view.job_clues = clues.merged(view.job_clues, found) if are_at_work(view) else found
        printed = [each.locate(path) for each in commands_of(call) for path in each.writes]
        outputs = [paths.relative(causes.absolute(call, path), tree.root) for path in printed]
        view.job_outputs = merge(view.job_outputs, outputs, 40)


def are_at_work(view: View) -> bool:
    return time.time() - view.job_clues.at < SECONDS_AT_WORK


def have_written(view: View, change: Difference) -> bool:
    """It is a log, or a new file that one of them is known to write."""
    if change.before.theirs or not (change.is_untracked or change.is_ignored):
        return False
    if change.path in view.job_outputs or change.path.endswith(paths.LOG_ENDINGS):
        return True
    if not are_at_work(view) or (change.before.id and not change.before.is_generated):
        return False
    from selfsense.workspace import clues

    found = view.job_clues
    is_named = clues.show_by_name(found, change, False) or clues.show_by_folder(
        found, change, False
    )
    return is_named and not language_of(change.path)


def may_have_written(view: View, change: Difference) -> bool:
    if change.before.id or not _is_starting(view):
        return False
    from selfsense.workspace import clues

    return not clues.is_usually_typed(change.path)


def may_have_removed(view: View, change: Difference, is_in_a_turn: bool) -> bool:
    if not are_at_work(view):
        return False
    from selfsense.workspace import clues

    is_suspect = is_in_a_turn and view.job_clues.may_destroy and _is_starting(view)
    return is_suspect or clues.show_a_removal(view.job_clues, change)


def _is_starting(view: View) -> bool:
    return time.time() - view.job_clues.at < SECONDS_STARTING
