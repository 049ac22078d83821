"""Before a call: saving what it is aimed at, and saying how much of that is the person's."""

from __future__ import annotations

import os
from itertools import islice

from selfsense.ledger.events import Loss
from selfsense.parse.hazards import is_disposable
from selfsense.workspace import history, paths
from selfsense.workspace.at_risk import AtRisk, Inspection
from selfsense.workspace.causes import MANY_NEW, jobs_have_written, jobs_may_have_written
from selfsense.workspace.checkouts import Whereabouts
from selfsense.workspace.contents import Version, changed_at, stamp_of, status_of
from selfsense.workspace.look import give_to_person, take_baseline
from selfsense.workspace.status import Change, under_a_filter
from selfsense.workspace.view import View, ViewFile
from selfsense.workspace.worktree import Difference, Worktree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.workspace.watch import Watch
MOST_IN_A_FOLDER = 1000  # ignored files that are saved
MOST_OUTPUT = 100  # of those, where the folder is a tool's
MOST_LISTED = 2000
A_STASH = "a stash"


def loss_by(where: Whereabouts, watch: Watch, session_began: float) -> Loss:
    found = Inspection(where)
    by_root: dict[str, list[AtRisk]] = {}
    for risk in {(each.root, each.path, each.is_known): each for each in found.at_risk}.values():
        by_root.setdefault(risk.root, []).append(risk)
    # A loss shows only against an earlier look.
    for root in watch.cover(by_root, keeps_all=True):
        watch.within(root, _look_first)
    for root in by_root.keys() | found.stashes.keys() | found.staged.keys():
        guard = _Guard(found, watch, root, by_root.get(root, []))
        if paths.worktree_of(root):
            watch.within(root, guard.save_all)
        guard.note_the_rest()
    for root in watch.roots if found.loss.rewritten else []:
        for commit in ViewFile(watch.views, root, watch.session).view.own_commits:
            found.loss.rewritten.pop(commit, None)
    for folder in found.unwatched:
        if _is_theirs_elsewhere(folder, watch.project, session_began):
            found.loss.unsaved.append(paths.relative(folder, watch.project))
    return found.loss


def _look_first(tree: Worktree) -> None:
    if not tree.view.has_baseline:
        take_baseline(tree, set())


class _Guard:
    """Of one worktree."""

    def __init__(self, found: Inspection, watch: Watch, root: str, risks: list[AtRisk]) -> None:
        self.loss = found.loss
        self.git = found.git  # which has asked about filters already
        self.is_stash_applied = found.earlier.applied_stash
        self.watch = watch
        self.risks = risks
        self.going = {each for risk in risks for each in (risk.path, f"{risk.path}/")}
        self.stashes = found.stashes.get(root, [])
        self.staged = found.staged.get(root, [])
        self.made = set(watch.made)
        self.paths_by_id: dict[str, list[str]] = {}

    def save_all(self, tree: Worktree) -> None:
        filtered = under_a_filter(self.git, tree.root, [risk.path for risk in self.risks])
        self.paths_by_id = tree.paths_by_id() if self.risks else {}
        for risk in self.risks:
            self._save(tree, risk, risk.path in filtered)
        self.risks = []
        for commit in self.stashes:
            self._save_stash(tree, commit)
        self.stashes = []
        if self.staged:
            self._save_staged(tree)

    def _save(self, tree: Worktree, risk: AtRisk, is_filtered: bool) -> None:
        inside = _some_files_of(risk, MOST_IN_A_FOLDER + 1)
        name = f"{risk.path.rstrip('/')}/" if _is_folder(risk) else risk.path
        is_output = risk.is_ignored and paths.is_output(name)
        is_output = is_output and not (len(inside) > 1 and paths.holds_results(name, inside))
        if len(inside) > (MOST_OUTPUT if is_output else MOST_IN_A_FOLDER):
            if not is_output and not all(_came_during_a_call(tree, risk, p) for p in inside):
                self._note(risk, risk.path, is_saved=False)
            return
        self._save_files(tree, risk, inside, is_filtered, is_output)

    def _save_files(
        self, tree: Worktree, risk: AtRisk, inside: list[str], is_filtered: bool, is_output: bool
    ) -> None:
        for path in inside:
            before, version = _saved(tree, risk, path, is_one_of_many=len(inside) > MOST_OUTPUT)
            version.is_filtered, version.is_ignored = is_filtered, risk.is_ignored
            version.is_resized = risk.is_resized
            if not before.is_same_as(version) and not is_output:
                self._settle_owner(tree, risk, path, before, version, len(inside))
            if version.theirs and not self._has_a_copy(tree, path, version):
                self._note_theirs(risk, path, version, tree.keeps_copies)

    def _has_a_copy(self, tree: Worktree, path: str, version: Version) -> bool:
        """One that the agent has made, as a backup, and that this call leaves."""
        alike = self.paths_by_id.get(version.id, [])[:20]
        made = [each for each in alike if each in tree.view.originals]
        left = [each for each in made if not paths.is_among(each, self.going)]
        found = map(tree.peek, left)
        return any(each.id == version.id for each in found) or tree.has_a_twin(path, version)

    def _settle_owner(
        self, tree: Worktree, risk: AtRisk, path: str, before: Version, now: Version, beside: int
    ) -> None:
        """It has changed unseen, along with so many others."""
        if not _came_during_a_call(tree, risk, path):
            change = Difference(path=path, before=before, after=now, is_untracked=not risk.in_head)
            if not jobs_have_written(tree.view, change):
                give_to_person(before, now, jobs_may_have_written(tree.view, change))
            return
        is_in_a_new_folder = risk.is_ignored and not paths.is_among(
            path, set(tree.view.ignored_before)
        )
        is_a_tools = is_in_a_new_folder or beside >= MANY_NEW
        if not is_a_tools and self._name(risk.root, path) not in self.made:
            give_to_person(before, now, is_unclear=True)

    def _note_theirs(self, risk: AtRisk, path: str, version: Version, keeps_copies: bool) -> None:
        is_safe = version.is_saved or not keeps_copies
        if not version.is_unclear:
            self._note(risk, path, version.is_saved or (is_safe and not risk.is_known))
        # A new file that came while a command ran is most likely that command's.
        elif not is_safe or (risk.is_known and version.base and not version.is_filtered):
            self.loss.unclear.append(self._name(risk.root, path))

    def _save_stash(self, tree: Worktree, commit: str) -> None:
        held = history.of_stash(tree.git, tree.root, commit)[:MOST_IN_A_FOLDER]
        stashed = [(each, stashed_version(tree.view, commit, each)) for each in held]
        for path, version in _save_from_git(tree, stashed, going=self.stashes):
            tree.view.stashed[path] = version.packed()
            if not self.is_stash_applied:
                self.loss.stashed.append(self._name(tree.root, path))

    def _save_staged(self, tree: Worktree) -> None:
        """The agent may have staged a file that it has changed, and is then undoing its own."""
        theirs = [each for each in self.staged if each.path not in tree.view.originals]
        staged = [(each, _as_theirs(each)) for each in theirs[:MOST_IN_A_FOLDER]]
        names = [self._name(tree.root, path) for path, _ in _save_from_git(tree, staged, going=[])]
        self.loss.files += [name for name in names if name not in self.loss.files]

    def note_the_rest(self) -> None:
        """Where no look is taken, only the ledger knows what is the agent's."""
        self.loss.unsaved += [A_STASH] if self.stashes and not self.is_stash_applied else []
        for risk in self.risks:
            is_made = self._name(risk.root, risk.path) in self.made
            is_output = risk.is_ignored and paths.is_output(risk.path)
            if risk.is_known and not is_made and not is_output:
                self._note(risk, risk.path, is_saved=False)

    def _note(self, risk: AtRisk, path: str, is_saved: bool) -> None:
        if risk.is_known and len(self.loss.files) < MOST_LISTED:
            self.loss.files.append(self._name(risk.root, path))
        elif not is_saved and len(self.loss.unsaved) < MOST_LISTED:
            self.loss.unsaved.append(self._name(risk.root, path))

    def _name(self, root: str, path: str) -> str:
        return paths.relative(os.path.join(root, path), self.watch.project)


def _saved(
    tree: Worktree, risk: AtRisk, path: str, is_one_of_many: bool
) -> tuple[Version, Version]:
    """The file as the last look saw it, and as it is now."""
    on_disk = status_of(tree.absolute(path))
    packed = tree.stored.files.get(path)
    known = Version.unpacked(packed) if packed else Version(id=risk.in_head)
    if known.stamp == stamp_of(on_disk) and tree.points.has(known.id):
        return known, known
    version = tree.read(path, on_disk, is_one_of_many=is_one_of_many)
    version.take_owner_of(known)
    return known, version


def _save_from_git(
    tree: Worktree, held: list[tuple[Change, Version]], going: list[str]
) -> Iterator[tuple[str, Version]]:
    """Those versions that hold work of theirs which is nowhere else. `going` are stashes."""
    from selfsense.workspace.is_it_lost import Judge

    tree.fetch([version.id for _, version in held])
    judge = Judge(tree, [], [], going)
    for each, version in held:
        now = tree.peek(each.path)
        change = Difference(path=each.path, before=version, after=now)
        change.is_clean = now.id == each.before
        if version.theirs and version.id != now.id and judge.loss_in(change, ""):
            tree.keep(each.path, version)
            yield each.path, version


def stashed_version(view: View, commit: str, held: Change) -> Version:
    """A file in a stash is the person's, unless the agent is known to have put its own there."""
    if commit in view.own_stashes and held.path in view.stashed:
        return Version.unpacked(view.stashed[held.path])
    if commit in view.own_stashes and held.path in view.originals:
        return Version()
    return _as_theirs(held)


def _as_theirs(held: Change) -> Version:
    return Version(id=held.after, mode=int(held.mode, 8), theirs=held.after, base=held.before)


def _came_during_a_call(tree: Worktree, risk: AtRisk, path: str) -> bool:
    """Of those that no look at this file has followed."""
    view = tree.view
    is_looked_at = view.has_baseline and (not risk.is_ignored or path in view.ignored_before)
    at = changed_at(tree.absolute(path))
    return any(start <= at <= end for start, end in (view.owed if is_looked_at else view.spans))


def _is_folder(risk: AtRisk) -> bool:
    path = os.path.join(risk.root, risk.path.rstrip("/"))
    return os.path.isdir(path) and not os.path.islink(path)


def _some_files_of(risk: AtRisk, most: int) -> list[str]:
    if not _is_folder(risk):
        return [risk.path.rstrip("/")]
    found = islice(
        paths.files_in(os.path.join(risk.root, risk.path)), most if risk.is_ignored else 0
    )
    return [paths.relative(path, risk.root) for path in found]


def _is_theirs_elsewhere(folder: str, project: str, session_began: float) -> bool:
    """Outside the project, what was there before the session is not the agent's to delete."""
    if paths.is_within(folder, project) or is_disposable(folder) or os.path.islink(folder):
        return False
    some = islice(paths.files_in(folder), MOST_IN_A_FOLDER)
    return any(changed_at(path) < session_began for path in some)
