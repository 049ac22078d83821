"""Which files a look reads, and which of them need care."""

from __future__ import annotations

import os
import re
from itertools import islice

from selfsense.base.system import folder
from selfsense.workspace import paths
from selfsense.workspace import version as versions
from selfsense.workspace.status import Status, literally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from selfsense.base.git import Git
MOST_FILES = 20_000
CROWD = 500  # files in one folder at the top; so many are data, and were not typed
MOST_IGNORED = 200
LARGEST_IGNORED = 256 * 1024  # bytes; a larger one is as a rule a program's
SMALL_FOLDER = 100  # files
NOTE_ENDINGS = (".md", ".txt", ".rst")


def worth_a_look(status: Status, notes: list[str]) -> dict[str, None]:
    """What differs from HEAD, and small ignored files: those such as .env, and these notes."""
    # A name that ends in a slash is another repository.
    changed = [path for path in status.states if path[-1] != "/" and not paths.is_byproduct(path)]
    if len(changed) > MOST_FILES:
        changed.sort(key=in_a_crowd(changed).__contains__)
    ignored = [path for path in status.ignored if path[-1] != "/" and not paths.is_output(path)]
    ignored.sort(key=lambda path: (path.count("/"), not path.startswith(".")))
    folders = set(status.ignored)
    ignored += [path for path in notes if paths.is_among(path, folders)]
    small = [path for path in ignored[:MOST_IGNORED] if _is_small(os.path.join(status.root, path))]
    listed = changed[:MOST_FILES] + small
    if paths.is_within(state := os.path.realpath(folder("state")), status.root):
        ours = f"{paths.relative(state, status.root)}/"  # or each copy would be copied in turn
        listed = [path for path in listed if not path.startswith(ours)]
    return dict.fromkeys(listed)


def notes_in_ignored_folders(status: Status) -> list[str]:
    """People keep private notes there. Code and data in such a folder are as a rule a tool's."""
    folders = [path for path in status.ignored if path[-1] == "/" and not paths.is_output(path)]
    notes = []
    for each in folders[:20]:
        inside = list(islice(paths.files_in(os.path.join(status.root, each)), SMALL_FOLDER + 1))
        if len(inside) <= SMALL_FOLDER:
            notes += [paths.relative(path, status.root) for path in inside]
    return [path for path in notes if path.endswith(NOTE_ENDINGS)][:MOST_IGNORED]


def _is_small(path: str) -> bool:
    status = versions.status_of(path)
    return status is not None and status.st_size <= LARGEST_IGNORED


def in_a_crowd(listed: Iterable[str]) -> set[str]:
    by_folder: dict[str, list[str]] = {}
    for path in listed:
        by_folder.setdefault(paths.top_folder(path), []).append(path)
    return {path for group in by_folder.values() if len(group) > CROWD for path in group}


def hidden_from_status(git: Git, root: str) -> dict[str, str]:
    """The files that are marked assume-unchanged or skip-worktree, with their ids in the index.

    Raises NoAnswer.
    """
    listed = git.run(root, "ls-files", "-z", "-v", "--sparse")
    if listed.failed:  # before git 2.35
        listed = git.run(root, "ls-files", "-z", "-v")
    marked = map(os.fsdecode, re.findall(rb"\0[Sa-z] ([^\0]*[^\0/])(?=\0)", b"\0" + listed.output))
    # A sparse checkout marks all that it leaves out.
    there = [path for path in marked if os.path.lexists(os.path.join(root, path))][:200]
    if not there:
        return {}
    staged = os.fsdecode(git.run(root, "ls-files", "-z", "-s", "--", *literally(there)).output)
    rows = [row.partition("\t") for row in filter(None, staged.split("\0"))]
    return {path: fields.split()[1] for fields, _, path in rows}
