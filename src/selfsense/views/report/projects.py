"""Which project each session's folder belongs to, and a short name for it."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

from selfsense.base.display import printable
from selfsense.base.system import portable
from selfsense.views.report.story import Story

UNKNOWN = "unknown project"
# Worktrees are often deleted, so they must be known by where tools put them.
WORKTREES = re.compile(r"/(?:\.worktrees|\.[\w-]+/worktrees)/")
HOME = re.compile(r"(?:\w:)?/(?:Users|home)/[^/]+|/root")


def assign(stories: list[Story]) -> None:
    roots = roots_of(story.folder for story in stories)
    names = names_of(roots.values())
    for story in stories:
        story.project = names[roots[story.folder]]


def roots_of(folders: Iterable[str]) -> dict[str, str]:
    """The project's own folder, for each of these."""
    roots = {folder: root_of(folder) for folder in set(folders)}
    settled = {root for root in roots.values() if not WORKTREES.search(root)}
    return {folder: _owner_of(root, settled) for folder, root in roots.items()}


def root_of(folder: str) -> str:
    if os.path.isabs(folder) and os.path.isdir(folder):
        folder = _main_checkout(folder)
    folder = portable(folder).rstrip("/") or folder
    above = WORKTREES.split(folder)[0]
    return folder if HOME.fullmatch(above) else above


def _owner_of(root: str, settled: set[str]) -> str:
    """A worktree that is kept in the home folder has its repository's name in its path."""
    if root in settled:
        return root
    parts = WORKTREES.split(root)[-1].split("/")
    owners = [each for each in settled if each.rpartition("/")[2] in parts]
    return owners[0] if len(owners) == 1 else root


def names_of(roots: Iterable[str]) -> dict[str, str]:
    """The shortest ending of each that no other has."""
    endings = {root: _endings_of(root) for root in roots}
    uses = Counter(chain.from_iterable(endings.values()))
    names = {}
    for root, own in endings.items():
        name = next((ending for ending in own if uses[ending] == 1), root)
        names[root] = printable(name) or UNKNOWN
    return names


def _endings_of(root: str) -> list[str]:
    """The shortest first."""
    parts = root.split("/")
    return ["/".join(parts[-length:]) for length in range(1, len(parts) + 1)]


def matches(root: str, wanted: str) -> bool:
    """`wanted` is a folder in the project, or the end of the project's path."""
    if os.path.isdir(wanted) and root == root_of(os.path.abspath(wanted)):
        return True
    ending = portable(wanted).strip("/").casefold()
    return f"/{root}".casefold().endswith(f"/{ending}")


def _main_checkout(folder: str) -> str:
    """The same for all the worktrees of a repository."""
    os.environ["GIT_PYTHON_REFRESH"] = "quiet"  # or importing it fails where there is no git
    import git

    try:
        repository = git.Repo(folder, search_parent_directories=True, expand_vars=False)
    except (git.GitError, OSError, ValueError):
        return os.path.realpath(folder)
    shared = Path(repository.common_dir).resolve()
    return str(shared.parent) if shared.name == ".git" else os.path.realpath(repository.working_dir)
