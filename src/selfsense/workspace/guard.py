"""Before a call: saving what it is aimed at, and saying how much of that is the person's."""

from __future__ import annotations

import os

from selfsense.readers.shell.hazards import is_disposable
from selfsense.workspace import paths
from selfsense.workspace import version as versions
from selfsense.workspace.losses import AtRisk, Inspection
from selfsense.workspace.version import Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from selfsense.model.loss import Loss
    from selfsense.workspace.places import Whereabouts
    from selfsense.workspace.watch import Watch
    from selfsense.workspace.worktree import Worktree

MOST_IN_A_FOLDER = 1000  # ignored files that are saved
MOST_OUTPUT = 100  # of those, where the folder is a tool's
MOST_LISTED = 2000


def loss_by(where: Whereabouts, watch: Watch, session_began: float) -> Loss:
    found = Inspection(where)
    guard = _Guard(found.loss, watch)
    by_root: dict[str, list[AtRisk]] = {}
    for risk in found.at_risk:
        by_root.setdefault(risk.root, []).append(risk)
    for root, risks in by_root.items():
        guard.waiting = risks
        if paths.worktree_of(root):
            watch.cover([root])
            watch.within(root, guard.save_all)
        guard.note_the_rest()
    for folder in found.unwatched:
        if _is_theirs_elsewhere(folder, where.project, session_began):
            found.loss.unsaved.append(paths.relative(folder, where.project))
    return found.loss


class _Guard:
    def __init__(self, loss: Loss, watch: Watch) -> None:
        self.loss = loss
        self.watch = watch
        self.waiting: list[AtRisk] = []

    def save_all(self, tree: Worktree) -> None:
        for risk in self.waiting:
            is_output = risk.is_ignored and paths.is_output(
                f"{risk.path}/" if _is_folder(risk) else risk.path
            )
            most = MOST_OUTPUT if is_output else MOST_IN_A_FOLDER
            inside = _some_files_of(risk, most + 1)
            if len(inside) > most:
                if not is_output and any(_was_theirs(tree, risk, path) for path in inside):
                    self._note(risk, risk.path, is_saved=False)
                continue
            for path in inside:
                version = _saved(tree, risk, path, is_output)
                if version.theirs:
                    self._note(
                        risk, path, version.is_saved or not (tree.keeps_copies or risk.is_known)
                    )
        self.waiting = []

    def note_the_rest(self) -> None:
        """Where no look is taken, only the ledger knows what is the agent's."""
        made = set(self.watch.made)
        for risk in self.waiting:
            is_made = self._name(risk, risk.path) in made
            if (
                risk.is_known
                and not is_made
                and not (risk.is_ignored and paths.is_output(risk.path))
            ):
                self._note(risk, risk.path, is_saved=False)

    def _note(self, risk: AtRisk, path: str, is_saved: bool) -> None:
        if risk.is_known and len(self.loss.files) < MOST_LISTED:
            self.loss.files.append(self._name(risk, path))
        elif not is_saved and len(self.loss.unsaved) < MOST_LISTED:
            self.loss.unsaved.append(self._name(risk, path))

    def _name(self, risk: AtRisk, path: str) -> str:
        return paths.relative(os.path.join(risk.root, path), self.watch.project)


def _saved(tree: Worktree, risk: AtRisk, path: str, is_output: bool) -> Version:
    """The file as it is now, which may be newer than the last look."""
    on_disk = versions.status_of(tree.absolute(path))
    packed = tree.stored.files.get(path)
    known = Version.unpacked(packed) if packed else Version(id=risk.in_head)
    if known.stamp == versions.stamp_of(on_disk) and tree.points.has(known.id):
        return known
    version = tree.read(path, on_disk)
    if known.is_same_as(on_disk, version):
        version.take_owner_of(known)
    elif on_disk and not is_output and _was_theirs(tree, risk, path):
        version.theirs, version.base = version.id, known.base if known.theirs else known.id
    else:
        version.take_owner_of(known)
    return version


def _was_theirs(tree: Worktree, risk: AtRisk, path: str) -> bool:
    """It has changed unseen. That was the agent's doing only if one of its calls was running."""
    view = tree.view
    if path in view.ignored_before:
        return True
    spans = view.spans if risk.is_ignored or not view.has_baseline else view.owed
    at = versions.changed_at(tree.absolute(path))
    return not any(start <= at <= end for start, end in spans)


def _is_folder(risk: AtRisk) -> bool:
    path = os.path.join(risk.root, risk.path.rstrip("/"))
    return os.path.isdir(path) and not os.path.islink(path)


def _some_files_of(risk: AtRisk, most: int) -> list[str]:
    if not _is_folder(risk):
        return [risk.path.rstrip("/")]
    if not risk.is_ignored:
        return []  # it is another repository
    found = zip(range(most), _files_in(os.path.join(risk.root, risk.path)))
    return [paths.relative(path, risk.root) for _, path in found]


def _files_in(folder: str) -> Iterator[str]:
    for place, folders, names in os.walk(folder):
        folders[:] = [
            name for name in folders if name != ".git" and not paths.is_byproduct(f"{name}/")
        ]
        yield from (os.path.join(place, name) for name in names if not paths.is_byproduct(name))


def _is_theirs_elsewhere(folder: str, project: str, session_began: float) -> bool:
    """Outside the project, what was there before the session is not the agent's to delete."""
    if paths.is_within(folder, project) or is_disposable(folder) or os.path.islink(folder):
        return False
    some = zip(range(MOST_IN_A_FOLDER), _files_in(folder))
    return any(versions.changed_at(path) < session_began for _, path in some)
