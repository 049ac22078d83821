"""The person's own recent work, read from git. Whatever cannot be read counts as none."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from git import Git

MOST_COMMITS = 2000
MOST_DIFFS = 100
MOST_REFLOG_ENTRIES = 2000
CHECKOUT = "checkout: moving from "


@dataclass
class History:
    commit_times: list[int] = field(default_factory=list)
    branch_switches: int = 0
    branches: int = 0
    directories: int = 0
    unavailable: str = ""  # why there are no counts


def read(root: str, since: float, until: float) -> History:
    os.environ["GIT_PYTHON_REFRESH"] = "quiet"  # or importing it fails where there is no git
    import git

    try:
        repository = git.Git(root)
        repository.update_environment(GIT_OPTIONAL_LOCKS="0", GIT_NO_LAZY_FETCH="1")
        heads = _heads(repository)
        email = (
            _ask(repository, "var", "GIT_AUTHOR_IDENT").partition("<")[2].partition(">")[0].lower()
        )
        if not email:
            return History(
                unavailable="git has no user.email, so your commits cannot be told from others'"
            )
        commits = _own_commits(repository, heads, email, since, until)
        history = History(
            sorted(commits.values()), directories=_directories(repository, list(commits))
        )
        _read_reflogs(repository, heads, since, history)
    except git.GitCommandNotFound:
        return History(unavailable="git is not on PATH")
    return history


def _ask(repository: Git, *words: str) -> str:
    settings = (
        "-c",
        "log.showSignature=false",
        "-c",
        "core.quotePath=false",
        "-c",
        "color.ui=false",
    )
    return str(repository.execute(["git", *settings, *words], with_exceptions=False))


def _heads(repository: Git) -> list[str]:
    """The HEAD of each worktree, which may be on no branch."""
    common = os.path.join(
        str(repository.working_dir), _ask(repository, "rev-parse", "--git-common-dir"), "worktrees"
    )
    others = (
        [f"worktrees/{name}/HEAD" for name in os.listdir(common)] if os.path.isdir(common) else []
    )
    return ["main-worktree/HEAD", *others] if others else ["HEAD"]


def _own_commits(
    repository: Git, heads: list[str], email: str, since: float, until: float
) -> dict[str, int]:
    """By when each was written. A rebased or cherry-picked copy is the same decision as its original."""
    options = (
        f"--max-age={int(since)}",
        f"--max-count={MOST_COMMITS}",
        "--format=%H%x00%ae%x00%aE%x00%at%x00%ct%x00%s",
    )
    listed = _ask(repository, "log", "--ignore-missing", *options, "--branches", *heads, "--")
    rows = [row for line in listed.split("\n") if len(row := line.split("\0")) == 6]
    own = [
        row
        for row in rows
        if email in (row[1].lower(), row[2].lower()) and since <= int(row[3] or 0) <= until
    ]
    first_made: dict[tuple[str, str], int] = {}
    for _, _, _, written, made, subject in own:
        first_made[written, subject] = min(int(made), first_made.get((written, subject), int(made)))
    return {
        sha: int(written)
        for sha, _, _, written, made, subject in own
        if int(made) == first_made[written, subject]
    }


def _directories(repository: Git, commits: list[str]) -> int:
    if not commits:
        return 0
    options = (
        "--no-walk",
        "--numstat",
        "--no-renames",
        "--no-ext-diff",
        "--no-textconv",
        "--format=%x00",
    )
    streams = set()
    for commit in _ask(repository, "log", *options, *commits[:MOST_DIFFS], "--").split("\0"):
        lines: Counter[str] = Counter()
        for row in (row for line in commit.split("\n") if len(row := line.split("\t")) == 3):
            top, inside, _ = row[2].strip('"').partition("/")
            # Files at the root, lock files above all, go along with the work; they are a stream only on their own.
            lines[top if inside else ""] += (
                1 + sum(int(n) for n in row[:2] if n.isdigit())
            ) * bool(inside)
        streams |= {top for top, _ in lines.most_common(1)}
    return len(streams)


def _read_reflogs(repository: Git, heads: list[str], since: float, history: History) -> None:
    options = (
        "--walk-reflogs",
        "--date=unix",
        f"--max-count={MOST_REFLOG_ENTRIES}",
        "--format=%gD%x00%at%x00%gs",
    )
    moves: list[tuple[str, str, str]] = []
    committed_to = set()
    for line in _ask(
        repository, "log", "--ignore-missing", *options, "--branches", *heads, "--"
    ).split("\n"):
        selector, _, rest = line.partition("\0")
        written, _, action = rest.partition("\0")
        ref, _, when = selector.rstrip("}").rpartition("@{")
        if not when.isdigit() or int(when) < since:
            continue
        if ref not in heads and action.startswith("commit") and int(written or 0) >= since:
            committed_to.add(ref)
        elif ref in heads and action.startswith(CHECKOUT):
            source, _, target = action.removeprefix(CHECKOUT).partition(" to ")
            moves.append((ref, source, target))
    # Git writes a detached source as a full hash, so any other source was a branch, even if it is gone now.
    sources = {source for _, source, _ in moves if not (len(source) >= 40 and source.isalnum())}
    branches = sources.union(
        _ask(repository, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split("\n")
    )
    history.branch_switches = sum(
        source != target and {source, target} <= branches for _, source, target in moves
    )
    history.branches = len(committed_to)
