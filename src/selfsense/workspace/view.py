"""What one session saw at its last look at a worktree. Its subagents share it."""

from __future__ import annotations

import json
import os
import time

from selfsense.base import files
from selfsense.base.record import Record, dict_of
from selfsense.workspace.contents import status_of

VERSION = 1
ROOT_FILE = "root"  # beside a worktree's views, to say which worktree that is


class Clues(Record):
    """What commands show of the changes that they make. Words are kept only as hashes."""

    at: float = 0.0
    names: list[int] = []  # of files and folders, on a command line
    mentions: list[int] = []  # the same, in a script that it runs or in what it prints
    words: list[int] = []  # all that the line and the script could put into a file
    removes: bool = False  # it deletes or resets files that it does not name
    moves_tree: bool = False
    is_all_git: bool = False
    installs: bool = False
    is_free: bool = False  # it does more than run tests or install packages
    may_destroy: bool = False  # and runs a program that could do anything


class Unclaimed(Record):
    seen_at: float = 0.0
    changed_at: float = 0.0
    before: str = ""  # packed, as is the next
    after: str = ""
    is_clean: bool = False
    is_untracked: bool = False


class View(Record):
    version: int = VERSION
    has_baseline: bool = False  # the whole worktree has been looked at
    repository: str = ""  # its main checkout, which is still known once the worktree has gone
    head: str = ""
    stashes: str = ""  # their commits, with spaces between
    own_stashes: list[str] = []  # those that the agent has made
    own_commits: list[str] = []  # and its latest commits
    tree: int = 0  # it changes with any file's content, and comes back when that does
    originals: dict[str, str] = {}  # what each file held before the agent first changed it
    # Versions that have left the worktree's changes for git. They may come back, or be dropped.
    committed: dict[str, str] = {}
    stashed: dict[str, str] = {}
    moved: dict[str, str] = {}  # and those that have left for another file
    delivered: dict[str, str] = {}  # the agent's own versions, as earlier turns left them
    lost: dict[str, str] = {}  # the id of each content that the agent has lost
    byproducts: list[str] = []  # new files that checks have written
    hidden: dict[str, str] = {}  # files that `git status` is told to pass over, and their ids
    index: str = ""  # the stamp of git's index when those were listed
    ignored: list[str] = []
    ignored_before: list[str] = []  # those that were there when the session began
    ignored_notes: list[str] = []  # the text files that lay in ignored folders then

    looked_at: float = 0.0
    spans: list[list[float]] = []  # when the agent's latest calls ran
    owed: list[list[float]] = []  # and of those, the ones that no look has followed
    owed_clues: Clues = Clues()  # to what those may have changed
    job_clues: Clues = Clues()  # the same, for the commands that were left running
    job_outputs: list[str] = []  # the files to which they print
    # Changes that no call was proven to have made. Another subagent's call may yet claim one.
    unclaimed: dict[str, Unclaimed] = dict_of(Unclaimed)
    last_run: float = 0.0  # when the last owed call that ran a check ended
    pace: int = 1  # a look follows one call in so many; with 0, only the turn's end
    size: int = 0  # how many files differ from HEAD

    saved_bytes: int = 0  # in the restore points, about
    renewed_at: float = 0.0  # when every file was last saved
    trouble: str = ""  # why saving has stopped
    is_full: bool = False  # some files were left out for want of room


class ViewFile:
    """It has two lines. The second lists the files, may be long, and is parsed only if needed."""

    def __init__(self, folder: str, root: str, session: str) -> None:
        self.root = root
        self.path = f"{_stem(folder, root, session)}.view"
        self.is_new = not os.path.exists(self.path)
        self.view, self._listed = read(self.path)
        self._files: dict[str, str] | None = None

    @property
    def files(self) -> dict[str, str]:
        """The packed version of each file that differs from HEAD."""
        if self._files is None:
            self._files = json.loads(self._listed)
        return self._files

    def save(self) -> None:
        if self.is_new:
            files.replace(
                os.path.join(os.path.dirname(self.path), ROOT_FILE), os.fsencode(self.root)
            )
        # Escaped, since a file's name need not be text in any encoding.
        listed = self._listed if self._files is None else json.dumps(self._files).encode()
        files.replace(
            self.path, files.sealed(json.dumps(self.view, default=vars).encode() + b"\n" + listed)
        )

    def others_since(self, moment: float) -> list[dict[str, str]]:
        """The files of other sessions that have looked at this worktree since then."""
        paths = views_in(os.path.dirname(self.path))
        recent = [path for path in paths if path != self.path and os.path.getmtime(path) >= moment]
        return [json.loads(read(path)[1]) for path in recent]


def read(path: str) -> tuple[View, bytes]:
    """A missing or damaged one is begun afresh, and then every change counts as the person's."""
    try:
        with open(path, "rb") as file:
            first, _, second = files.unsealed(file.read()).partition(b"\n")
        view = View.load(json.loads(first))
    except (OSError, ValueError):
        return View(), b"{}"
    return (view, second) if view.version == VERSION else (View(), b"{}")


def folder_for(folder: str, root: str) -> str:
    return os.path.join(folder, files.digest(root))


def lock_for(folder: str, root: str, session: str) -> str:
    return f"{_stem(folder, root, session)}.lock"


def _stem(folder: str, root: str, session: str) -> str:
    return os.path.join(folder_for(folder, root), files.digest(session))


def views_in(folder: str) -> list[str]:
    return [path for path in files.listing(folder) if path.endswith(".view")]


def known_worktrees(folder: str) -> list[str]:
    roots = []
    for each in files.listing(folder):
        try:
            with open(os.path.join(each, ROOT_FILE), "rb") as file:
                roots.append(os.fsdecode(file.read()))
        except OSError:
            continue
    return roots


def expire(folder: str, seconds: float) -> None:
    """A session that comes back later than this begins with a new look."""
    for each in files.listing(folder):
        for path in files.listing(each):
            view = path.removesuffix(".lock") + ".view" if path.endswith(".lock") else path
            status = status_of(view) or status_of(path)
            is_old = status is not None and time.time() - status.st_mtime > seconds
            if is_old and os.path.basename(path) != ROOT_FILE:
                files.remove(path)
