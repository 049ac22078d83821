"""Which repository, worktree and branch the folders and files of a call belong to."""

from __future__ import annotations

import os

from selfsense.base.repository import main_checkout, repository_root
from selfsense.base.system import native, portable
from selfsense.parse.call import Call, Place
from selfsense.workspace.checkouts import current_branch
from selfsense.workspace.paths import is_within

DEEPEST = 40  # folders; each `cd` in a line adds one, and each costs a look at the disk


class Whereabouts:
    """Of one call, which began in `cwd`."""

    def __init__(self, call: Call, cwd: str, project: str) -> None:
        self.call = call
        self.cwd = cwd if call.kind == "shell" else project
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
