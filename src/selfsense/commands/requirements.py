"""`receipt --require`: whether a check has passed, whole, on the files as they are now."""

from __future__ import annotations

import os

from selfsense.base.repository import main_checkout
from selfsense.base.system import portable
from selfsense.commands.current import TREE
from selfsense.commands.wording import Wording
from selfsense.config.settings import load
from selfsense.engine.session import Session
from selfsense.ledger.changes import is_at
from selfsense.ledger.runs import covers, languages_fit
from selfsense.parse.call import Run
from selfsense.parse.paths import BY_NAME, is_test_file, language_of
from selfsense.workspace import paths
from selfsense.workspace.contents import changed_at

Made = tuple[Run, Wording]


def why_not_met(check: str, worded: list[Wording]) -> str:
    """Nothing, if it is met."""
    made = _runs_of(check, worded)
    here = [(run, each) for run, each in made if not _is_in_another_worktree(run, each.session)]
    if red := _still_red(here):
        return red[1].of_red(red[0])
    if declared := getattr(load(worded[-1].session.project)[0].checks, check):
        here = [pair for pair in here if pair[0].is_declared]
        if not here:
            return f"«{worded[-1].of_command(declared)}» was not seen to run since it was declared"
    return _why_not(here) if here else f"it was never seen to run{' in this worktree' * bool(made)}"


def _runs_of(check: str, worded: list[Wording]) -> list[Made]:
    """The oldest first."""
    made = [(run, each) for each in worded for run in each.session.facts.ledger.runs.standing()]
    return sorted((pair for pair in made if pair[0].check == check), key=lambda pair: pair[0].at)


def _still_red(made: list[Made]) -> Made | None:
    """A run of a later session may have covered it too."""
    for position, (run, wording) in reversed(list(enumerate(made))):
        later = [each for each, its in made[position + 1 :] if its is not wording]
        if run.is_red and all(covers(each, run) == "none" for each in later):
            return run, wording
    return None


def _why_not(made: list[Made]) -> str:
    current = [(run, each) for run, each in made if _is_on_this_tree(run, each.session)]
    if not current:
        return "the files have changed since it last ran"
    passed = [pair for pair in current if pair[0].result == "passed" and not pair[0].partial]
    if any(_is_whole(run, wording.session) for run, wording in passed):
        return ""
    run, wording = (passed or current)[-1]
    if run.result == "failed":
        return wording.of_red(run)
    outcome = {"passed": "ran only a part", "empty": "ran nothing"}.get(run.result)
    return f"«{wording.of_command(run.label)}» {outcome or 'was not seen to pass'}"


def _is_whole(run: Run, session: Session) -> bool:
    if run.only or run.excludes or (run.scope and run.check == "tests"):
        return False
    start = run.place or "."
    places = [os.path.normpath(os.path.join(start, each)) for each in run.scope or ["."]]
    is_as_declared = run.is_declared and bool(run.folder)
    return places == ["."] or is_as_declared or _hold_all_changes(places, run, session)


def _hold_all_changes(places: list[str], run: Run, session: Session) -> bool:
    """A linter's folders, or a package's own tests, will do if all the changes lie there."""
    folders = [os.path.join(session.project, place) for place in places]
    if not all(map(os.path.isdir if run.scope else _is_a_package, folders)):
        return False
    changed = [path for path in session.facts.ledger.changes.files if _bears_on(path, run)]
    return all(any(is_at(path, portable(place)) for place in places) for path in changed)


def _is_a_package(folder: str) -> bool:
    return os.path.isdir(folder) and any(name.lower() in BY_NAME for name in os.listdir(folder))


def _bears_on(path: str, run: Run) -> bool:
    """Types are often checked in the source alone."""
    is_code = language_of(path) and os.path.basename(path).lower() not in BY_NAME
    is_spared = run.check in ("types", "build") and is_test_file(path)
    return bool(is_code) and languages_fit(language_of(path), run.language) and not is_spared


def _is_in_another_worktree(run: Run, session: Session) -> bool:
    """Than the one that is being judged. A submodule is a part of this one."""
    judged = paths.worktree_of(".") or ""
    if main_checkout(judged or ".") != main_checkout(session.project):
        judged = paths.worktree_of(session.project) or ""
    ran_in = run.checkout or paths.worktree_of(session.project) or ""
    is_nested = paths.is_within(ran_in, judged) and main_checkout(ran_in) != main_checkout(judged)
    return bool(run.checkout) and ran_in != judged and not is_nested


def _is_on_this_tree(run: Run, session: Session) -> bool:
    changed = session.facts.ledger.changes.since(run)
    if run.tree and session.cursor.get(TREE) and not run.checkout:
        # The tree leaves out submodules, which are looked at by themselves.
        places = [os.path.join(session.project, change.path) for change in changed]
        nested = [each for each in places if paths.root_of(each) != paths.root_of(session.project)]
        is_whole = not any(paths.is_within(each, session.project) for each in nested)
        return is_whole and bool(run.tree == session.cursor[TREE])
    # With no look to go by, nothing in the project may be newer than the run.
    is_fresh = not changed and os.path.isdir(session.project)
    return is_fresh and not _has_changed_since(session.project, run.at)


def _has_changed_since(project: str, moment: float) -> bool:
    for place, folders, names in os.walk(project):
        folders[:] = [
            name for name in folders if name != ".git" and not paths.is_output(f"{name}/")
        ]
        inside = [os.path.join(place, name) for name in names if not paths.is_output(name)]
        if any(changed_at(path) > moment for path in [place, *inside]):
            return True
    return False
