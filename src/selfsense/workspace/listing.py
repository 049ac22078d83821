"""Which files a look reads, and which of them need care."""

from __future__ import annotations

import os
import re

from selfsense.base.system import folder
from selfsense.workspace import paths
from selfsense.workspace import version as versions
from selfsense.workspace.status import literally

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from selfsense.base.git import Git
    from selfsense.workspace.status import Status

MOST_FILES = 20_000
CROWD = 500  # files in one folder at the top; so many are data, and were not typed
MOST_IGNORED = 200
LARGEST_IGNORED = 256 * 1024  # bytes; a larger one is as a rule a program's
MOST_HIDDEN = 200


def worth_a_look(status: Status) -> dict[str, None]:
    """What differs from HEAD, and the small ignored files outside ignored folders, such as .env."""
    # A name that ends in a slash is another repository.
    changed = [path for path in status.states if path[-1] != "/" and not paths.is_byproduct(path)]
    if len(changed) > MOST_FILES:
        changed.sort(key=in_a_crowd(changed).__contains__)
    ignored = [path for path in status.ignored if path[-1] != "/" and not paths.is_output(path)]
    ignored.sort(key=lambda path: (path.count("/"), not path.startswith(".")))
    small = [path for path in ignored[:MOST_IGNORED] if _is_small(os.path.join(status.root, path))]
    listed = changed[:MOST_FILES] + small
    if paths.is_within(state := os.path.realpath(folder("state")), status.root):
        ours = f"{paths.relative(state, status.root)}/"  # or each copy would be copied in turn
        listed = [path for path in listed if not path.startswith(ours)]
    return dict.fromkeys(listed)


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
    there = [path for path in marked if os.path.lexists(os.path.join(root, path))][:MOST_HIDDEN]
    if not there:
        return {}
    staged = os.fsdecode(git.run(root, "ls-files", "-z", "-s", "--", *literally(there)).output)
    rows = [row.partition("\t") for row in filter(None, staged.split("\0"))]
    return {path: fields.split()[1] for fields, _, path in rows}
