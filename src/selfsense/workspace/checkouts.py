"""A repository's branch, worktrees and submodules, as git names them. Each may raise NoAnswer."""

from __future__ import annotations

import os

from selfsense.base.git import Git
from selfsense.base.processes import NoAnswer
from selfsense.workspace.paths import on_disk, root_of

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
