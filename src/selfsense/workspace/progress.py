"""What git says of a session's work: what is committed, and what has moved since it last looked."""

from __future__ import annotations

import os

from selfsense.base.git import Git
from selfsense.base.processes import NoAnswer
from selfsense.base.record import Record
from selfsense.workspace import paths
from selfsense.workspace.contents import changed_at
from selfsense.workspace.status import WITH_HEAD, WITH_UNTRACKED, Status, ignored_among
from selfsense.workspace.view import ViewFile

PATIENCE = 2.0  # seconds
MOST_COMMITS = 200


class Progress(Record):
    """Paths start at the project's folder."""

    branch: str = ""
    commits: list[str] = []  # since the session began, the latest first: each one's id and subject
    states: dict[str, str] = {}  # of each file that the agent has changed, in words
    others: list[str] = []  # that differ from HEAD too

    # Since the session's last look.
    old_head: str = ""  # if it was another
    new_commits: list[str] = []
    touched: list[str] = []


class Work(Record):
    """A session's, as far as git needs to know it."""

    session: str = ""
    project: str = ""
    folder: str = ""  # in which it last worked; that may be another worktree
    changed: list[str] = []
    began: float = 0.0
    looked: float = 0.0


def of(work: Work, views: str) -> Progress | None:
    """None outside a repository, and if git does not answer."""
    root = paths.worktree_of(work.folder) or paths.worktree_of(work.project)
    try:
        return _asked(Git(PATIENCE), root, work, views) if root else None
    except NoAnswer:
        return None


def _asked(git: Git, root: str, work: Work, views: str) -> Progress:
    project = paths.on_disk(work.project)
    status = Status.asked(git, root, [*WITH_HEAD, WITH_UNTRACKED], [])
    commits, committed = _log(git, root, f"--since=@{int(work.began)} +0000")
    own = {paths.relative(os.path.join(project, path), root): path for path in work.changed}
    inside = [path for path in own if paths.worktree_of(os.path.join(root, path)) == root]
    tracked = set(inside).difference(ignored_among(git, root, inside))
    progress = Progress(branch=status.branch, commits=commits if work.began else [])
    for path, name in own.items():
        progress.states[name] = _state(path, tracked, status, committed)
    others = [path for path in status.states if path not in own and not paths.is_byproduct(path)]
    names = own | {path: paths.relative(os.path.join(root, path), project) for path in others}
    progress.others = [names[path] for path in others]
    head = ViewFile(views, root, work.session).view.head
    if head and status.head and head != status.head:
        progress.old_head = head[:7]
        progress.new_commits = _log(git, root, f"{head}..HEAD")[0]
    # A commit touches no file, and a checkout's files are told by its commits.
    since = [path for path in (*tracked, *others) if changed_at(f"{root}/{path}") > work.looked]
    progress.touched = sorted(names[path] for path in since)
    return progress


def _state(path: str, tracked: set[str], status: Status, committed: set[str]) -> str:
    if path not in tracked:
        return "ignored by git, or outside this worktree"
    if path in status.states:
        return "deleted, and not committed" if path in status.absent else "not committed"
    return "committed" if path in committed else "no longer different from HEAD"


def _log(git: Git, root: str, which: str) -> tuple[list[str], set[str]]:
    """The commits, and the files that they change."""
    options = ("-z", "--name-only", "--no-renames", "--format=%x01%h %s", f"-{MOST_COMMITS}")
    fields = os.fsdecode(git.run(root, "log", *options, which, "--").output).split("\0")
    commits = [field[1:] for field in fields if field.startswith("\x01")]
    return commits, {field.lstrip("\n") for field in fields}
