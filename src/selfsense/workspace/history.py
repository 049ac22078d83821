"""What git's commits and stashes hold."""

from __future__ import annotations

import os

from selfsense.base import repository
from selfsense.base.processes import NoAnswer
from selfsense.workspace import version as versions
from selfsense.workspace.status import real_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from selfsense.base.git import Git

RAW = ("--raw", "-z", "--no-abbrev", "--no-renames")
LOG = ("log", "--format=", "-m", "--root", "--ignore-missing", *RAW)
RECENT_COMMITS = 50
MOST_STASHES = 50
MOST_CONTENTS = 200  # their ids must fit in a pipe
SUBMODULE = "160000"  # as a mode


def between(git: Git, root: str, old: str, new: str) -> dict[str, tuple[str, str]]:
    """The ids before and after, of each file that differs between two commits."""
    nothing = "" if old and new else versions.id_of(b"", versions.algorithm_of(old or new), b"tree")
    listed = git.run(root, "diff-tree", "-r", *RAW, old or nothing, new or nothing, "--")
    return {path: (before, after) for path, before, after in _changes_in(listed.output)}


def in_recent_commits(git: Git, root: str) -> set[tuple[str, str]]:
    """Each path, with an id that it has there."""
    return _held(git, root, f"-{RECENT_COMMITS}", "--exclude=refs/stash", "--all", "HEAD")


def in_stashes(git: Git, root: str) -> set[tuple[str, str]]:
    listed = git.ask(root, "stash", "list", f"-{MOST_STASHES}", "--format=%H") or ""
    # The third parent holds the untracked files.
    commits = [stash + parent for stash in listed.split() for parent in ("", "^3")]
    return _held(git, root, "--no-walk", *commits) if commits else set()


def stamp_of_stashes(root: str) -> str:
    shared = repository.common(root)
    places = [os.path.join(shared, name) for name in ("logs/refs/stash", "reftable/tables.list")]
    return "".join(versions.stamp_of(versions.status_of(place)) for place in places)


def contents(git: Git, root: str, identities: Iterable[str]) -> dict[str, bytes]:
    """As git stores them, with no filter. Any that it lacks are left out."""
    wanted = list(dict.fromkeys(filter(str.isalnum, identities)))[:MOST_CONTENTS]
    if not wanted:
        return {}
    try:
        output = git.run(root, "cat-file", "--batch", given="\n".join([*wanted, ""])).output
    except NoAnswer:
        return {}
    found = {}
    start = 0
    while (end := output.find(b"\n", start)) > 0:
        identity, _, *size = output[start:end].decode().split()
        start = end + 1
        if size:
            found[identity] = output[start : start + int(size[0])]
            start += int(size[0]) + 1
    return found


def _held(git: Git, root: str, *revisions: str) -> set[tuple[str, str]]:
    listed = git.run(root, *LOG, *revisions, "--").output
    return {(path, after) for path, _, after in _changes_in(listed) if after}


def _changes_in(output: bytes) -> list[tuple[str, str, str]]:
    changes = []
    fields = iter(os.fsdecode(output).split("\0"))
    for field in fields:
        if field.lstrip().startswith(":"):
            _, mode, before, after, _ = field.split()
            path = next(fields, "")
            if mode != SUBMODULE:
                changes.append((path, real_id(before), real_id(after)))
    return changes
