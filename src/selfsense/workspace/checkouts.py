"""A repository's branch, worktrees and submodules, and which of them a call's files belong to."""

from __future__ import annotations

import os

from selfsense.base.git import Git
from selfsense.base.lists import contains_any
from selfsense.base.processes import NoAnswer
from selfsense.base.repository import main_checkout, repository_root
from selfsense.base.system import native, portable
from selfsense.parse.call import Call, Place
from selfsense.parse.paths import AGENT_FOLDERS, WORKTREES
from selfsense.workspace.paths import is_within, on_disk, root_of

# A repository's branch, worktrees and submodules, as git names them. Each may raise NoAnswer.

BRANCH_PREFIX = "refs/heads/"


def branch(git: Git, folder: str) -> str:
    """Nothing, if none is checked out."""
    return (git.ask(folder, "symbolic-ref", "-q", "HEAD") or "").strip().removeprefix(BRANCH_PREFIX)


def current_branch(folder: str) -> str:
    """The same for any folder, and nothing if git cannot tell."""
    root = root_of(folder)
    try:
        return branch(Git(seconds=1), root) if root else ""
    except NoAnswer:
        return ""


def created_at(folder: str, name: str) -> float:
    """An earlier branch may have had that name. 0 if its reflog does not go back so far."""
    words = ("log", "--walk-reflogs", "--date=unix", "--format=%gd %gs", BRANCH_PREFIX + name, "--")
    try:
        first = (Git(seconds=5).ask(folder, *words) or "").strip().rpartition("\n")[2]
    except NoAnswer:
        return 0.0
    when, is_its_start, _ = first.partition("} branch: Created")
    return float(when.rpartition("@{")[2]) if is_its_start else 0.0


def worktrees(git: Git, root: str) -> list[str]:
    """The main one too."""
    listed = os.fsdecode(git.run(root, "worktree", "list", "--porcelain").output).splitlines()
    named = [line.removeprefix("worktree ") for line in listed if line.startswith("worktree ")]
    return _checked_out(named)


def submodules(git: Git, root: str) -> list[str]:
    """And theirs in turn."""
    if not os.path.isfile(os.path.join(root, ".gitmodules")):
        return []
    words = ("config", "-z", "--file", ".gitmodules", "--get-regexp", r"^submodule\..*\.path$")
    settings = os.fsdecode(git.run(root, *words).output).split("\0")
    named = [os.path.join(root, each.partition("\n")[2]) for each in settings]
    below = os.path.join(on_disk(root), "")
    inside = [folder for folder in _checked_out(named) if folder.startswith(below)]
    return [each for folder in inside for each in (folder, *submodules(git, folder))]


def current_submodules(root: str) -> list[str]:
    """None, if git cannot tell."""
    try:
        return submodules(Git(seconds=1), root)
    except NoAnswer:
        return []


def _checked_out(folders: list[str]) -> list[str]:
    return [on_disk(each) for each in folders if os.path.exists(os.path.join(each, ".git"))]


DEEPEST = 40  # folders; each `cd` in a line adds one, and each costs a look at the disk


class Whereabouts:
    """Of one call, which began in `cwd`."""

    def __init__(self, call: Call, cwd: str, project: str) -> None:
        self.call = call
        self.cwd = cwd if call.kind == "shell" else project
        self.session_folder = cwd  # whatever kind of call it is
        self.project = project
        self.edited = set(call.edited)
        self.real = {edit.path for edit in call.edits if edit.is_real}
        self.branches: dict[str, str] = {}  # git is asked once for each worktree

    def absolute(self, path: str) -> str:
        """A relative path may have been written in full, with the project's folder."""
        if path in self.real:
            return os.path.normpath(os.path.join(self.project, path))
        in_full = os.path.normpath(os.path.join(self.project, path.partition("/")[0]))
        was_in_full = bool(path) and not path.startswith("..") and in_full in self.call.written
        start = self.project if was_in_full else self.cwd
        return os.path.normpath(os.path.join(start, os.path.expanduser(native(path))))

    def places(self, with_branches: bool = True) -> dict[str, Place]:
        named = [edit.path for edit in self.call.edits]
        if self.call.command:
            from selfsense.parse.shell import commands

            named += [command.works_in() for command in commands(self.call.command)]
        # A variable could point anywhere.
        known = [path for path in set(named) if "$" not in path and path.count("/") < DEEPEST]
        return {path: self._place(path, with_branches) for path in known}

    def other_worktree(self) -> str:
        """The top of one that it has edited or committed in, besides the session's own."""
        own = self._own_worktree()
        tops = [root_of(self.absolute(path)) for path in self._edited() + self._committed_in()]
        others = [top for top in tops if top and top != own and WORKTREES not in portable(top)]
        return next((top for top in others if own and main_checkout(top) == main_checkout(own)), "")

    def _own_worktree(self) -> str:
        """The project's, unless the host has since moved the session into one below it."""
        own = root_of(self.project) or ""
        moved_to = root_of(self.session_folder) or ""
        return moved_to if is_within(moved_to, own) and main_checkout(moved_to) != moved_to else own

    def _edited(self) -> list[str]:
        """Less the host's own files, such as its plans."""
        named = [edit.path for edit in self.call.edits if edit.is_real or not self.call.failed]
        return [
            path
            for path in named
            if not contains_any(f"/{path}".rpartition(WORKTREES)[2], AGENT_FOLDERS)
        ]

    def _committed_in(self) -> list[str]:
        from selfsense.parse.shell import commands

        if not any(act.kind == "commit" and act.worked for act in self.call.acts):
            return []
        return [each.works_in() for each in commands(self.call.command) if each.verb == "commit"]

    def place_runs(self) -> None:
        """A package's name or a variable is no folder that we know."""
        for run in [each for each in self.call.runs if not contains_any(each.folder, "$@")]:
            folder = os.path.realpath(self.absolute(run.folder))
            project = os.path.realpath(self.project)
            top = repository_root(folder) or ""
            run.place = "." if folder == project else _from(project, folder)
            run.checkout = top if top != (repository_root(project) or "") else ""

    def _place(self, path: str, with_branch: bool) -> Place:
        absolute = self.absolute(path)
        own_top = repository_root(self.project) or os.path.abspath(self.project)
        top = repository_root(absolute) or own_top
        place = Place(top=top, absolute=portable(absolute))
        # If the folder does not exist, the line may be about to make a worktree there.
        if with_branch and os.path.isdir(absolute):
            place.branch = self._branch_in(repository_root(absolute))
        elif with_branch and path in self.edited:
            place.branch = self._branch_in(top)
        is_under_the_project = is_within(top, own_top)
        if top == own_top or main_checkout(top) == main_checkout(own_top):
            place.inside = _from(top, absolute)
        elif is_under_the_project:
            place.inside = _from(own_top, absolute)
            place.repository = "nested" if repository_root(own_top) else "own"
        else:
            place.inside = _from(top, absolute)
            place.repository = "other"
        return place

    def _branch_in(self, top: str | None) -> str:
        if top and top not in self.branches:
            self.branches[top] = current_branch(top)
        return self.branches[top] if top else ""


def may_have_switched(call: Call) -> bool:
    if "git" not in call.command:
        return False
    from selfsense.parse.effects import branch_switched_to
    from selfsense.parse.shell import commands

    return any(map(branch_switched_to, commands(call.command)))


def _from(top: str, path: str) -> str:
    """A path outside it stays absolute."""
    return portable(os.path.relpath(path, top) if is_within(path, top) else path)
