"""The files that differ from HEAD, and which of them a look reads. Paths start at the top."""

from __future__ import annotations

import os
import re
from itertools import islice

from selfsense.base.processes import NoAnswer
from selfsense.base.system import folder
from selfsense.workspace import own_index, paths
from selfsense.workspace.contents import status_of
from selfsense.workspace.paths import root_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from selfsense.base.git import Git


# A submodule is a repository of its own, with settings of its own.
WORDS = ("status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=all")
WITH_HEAD = ("--branch", "--no-ahead-behind")
WITH_UNTRACKED = "--untracked-files=all"
WITH_IGNORED = "--ignored=matching"
HEAD = "# branch.oid "
BRANCH = "# branch.head "
UNTRACKED = "??"
NO_FILE = "000000"  # as a mode
MOST_NAMED = 500  # paths on one command line; past that, git is asked about all
AS_INDEXED = r"([^\0\n]+)\0.*\n +mtime: (\d+):(\d+)\n.*\n.*\n +size: (\d+)"


class Change:
    """Of one file, by a commit or in the index: the ids before and after."""

    def __init__(self, path: str, mode: str, before: str, after: str) -> None:
        self.path, self.mode, self.before, self.after = path, mode, before, after


class Status:
    def __init__(self, root: str) -> None:
        self.root = root
        self.head = ""  # none before the first commit
        self.branch = ""
        self.states: dict[str, str] = {}  # two letters: in the index, and on the disk
        self.in_head: dict[str, str] = {}  # the id of what HEAD has there
        self.absent: set[str] = set()
        self.resized: set[str] = set()  # under a filter, and so changed for certain
        self.only_in_index: list[Change] = []  # staged, and changed again since
        self.ignored: list[str] = []  # a folder ends in a slash, and stands for all that is in it

    @classmethod
    def asked(cls, git: Git, folder: str, options: Sequence[str], paths: Sequence[str]) -> Status:
        """Raises NoAnswer."""
        words = [*git.without_filters(folder), *WORDS, *options, "--", *paths]
        is_of_all = not paths and folder == root_of(folder)
        finished = (is_of_all and own_index.run(git, folder, words)) or git.run(folder, *words)
        if finished.failed:
            is_foreign = b"safe.directory" in finished.complaint
            raise NoAnswer("someone else owns it" if is_foreign else "`git status` failed")
        status = cls(root_of(folder) or folder)
        for entry in os.fsdecode(finished.output).split("\0"):
            status._read(entry)
        status._pass_over_untouched(git)
        return status

    @property
    def listed(self) -> list[str]:
        return [*self.states, *self.ignored]

    def _pass_over_untouched(self, git: Git) -> None:
        """Git reads a file that is as new as its index, and with no filter finds it changed."""
        unstaged = [path for path, state in self.states.items() if state == ".M"]
        if not (filtered := sorted(under_a_filter(git, self.root, unstaged))):
            return
        only = literally(filtered) if len(filtered) <= MOST_NAMED else []
        listed = os.fsdecode(git.run(self.root, "ls-files", "-z", "--debug", "--", *only).output)
        for path, seconds, nanoseconds, size in re.findall(AS_INDEXED, listed):
            is_listed = self.states.get(path) == ".M"
            if not (on_disk := status_of(os.path.join(self.root, path)) if is_listed else None):
                continue
            if on_disk.st_mtime_ns == int(seconds + nanoseconds.zfill(9)):
                del self.states[path], self.in_head[path]
            elif int(size) not in (0, on_disk.st_size):  # git writes 0 if it is unsure
                self.resized.add(path)

    def _read(self, entry: str) -> None:
        kind = entry[:1]
        if kind == "?":
            self.states[entry[2:]] = UNTRACKED
            self.absent.discard(entry[2:])  # after `git rm --cached`, it is listed twice
        elif kind == "!":
            self.ignored.append(entry[2:])
            self.absent.discard(entry[2:])
        elif kind == "1":
            _, state, _, _, staged_mode, mode, in_head, staged, path = entry.split(" ", 8)
            self._note_tracked(path, state, mode, in_head)
            if "." not in state and real_id(staged):
                self.only_in_index.append(Change(path, staged_mode, real_id(in_head), staged))
        elif kind == "u":
            _, _, _, _, _, _, mode, _, ours, _, path = entry.split(" ", 10)
            self._note_tracked(path, "UU", mode, ours)
        elif kind == "#":
            self._read_header(entry)

    def _read_header(self, entry: str) -> None:
        if entry.startswith(HEAD) and not entry.endswith(" (initial)"):
            self.head = entry.removeprefix(HEAD)
        elif entry.startswith(BRANCH) and not entry.endswith(" (detached)"):
            self.branch = entry.removeprefix(BRANCH)

    def _note_tracked(self, path: str, state: str, mode: str, in_head: str) -> None:
        self.states[path] = state
        self.in_head[path] = real_id(in_head)
        if mode == NO_FILE:
            self.absent.add(path)


def under_a_filter(git: Git, root: str, named: list[str]) -> set[str]:
    """We run no filter, so git calls such a file changed once it is touched. Raises NoAnswer."""
    if not named or not (filters := git.filters(root)):
        return set()
    asked = git.run(root, "check-attr", "-z", "--stdin", "filter", given="\0".join(named) + "\0")
    fields = os.fsdecode(asked.output).split("\0")
    return {path for path, name in zip(fields[::3], fields[2::3]) if name in filters}


def ignored_among(git: Git, root: str, named: list[str]) -> list[str]:
    """Raises NoAnswer."""
    if not named:
        return []
    given = "".join(f"./{path}\0" for path in named)  # so that none is read as a pattern
    listed = os.fsdecode(git.run(root, "check-ignore", "-z", "--stdin", given=given).output)
    return [path.removeprefix("./") for path in listed.split("\0") if path]


def real_id(written: str) -> str:
    """Git writes zeros where there is no content."""
    return written if written.strip("0") else ""


def literally(paths: Sequence[str]) -> list[str]:
    """So that git takes no bracket or star in a name for a pattern."""
    return [f":(literal){path}" for path in paths]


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
    listed = changed[:MOST_FILES] + _small_ignored_files(status, notes)
    if paths.is_within(state := os.path.realpath(folder("state")), status.root):
        ours = f"{paths.relative(state, status.root)}/"  # or each copy would be copied in turn
        listed = [path for path in listed if not path.startswith(ours)]
    return dict.fromkeys(listed)


def _small_ignored_files(status: Status, notes: list[str]) -> list[str]:
    ignored = [path for path in status.ignored if path[-1] != "/" and not paths.is_output(path)]
    ignored.sort(key=lambda path: (path.count("/"), not path.startswith(".")))
    folders = set(status.ignored)
    ignored += [path for path in notes if paths.is_among(path, folders)]
    return [path for path in ignored[:MOST_IGNORED] if _is_small(os.path.join(status.root, path))]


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
    status = status_of(path)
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
