"""The person's own recent work, read from git. Whatever cannot be read counts as none."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from git import Git

# A hook waits for this reading, so only so much of a busy repository is read.
MOST_COMMITS = 2000
MOST_DIFFS = 100
MOST_REFLOG_ENTRIES = 2000
CHECKOUT = "checkout: moving from "
FULL_HASH_LENGTH = 40
# Whatever the person has configured, the output must be plain.
PLAIN_OUTPUT = ("log.showSignature=false", "core.quotePath=false", "color.ui=false")
COMMIT_FIELDS = ("%H", "%ae", "%aE", "%at", "%ct", "%s")
NUMSTAT_FIELDS = 3  # lines added, lines removed, path
NO_EMAIL = "git has no user.email, so your commits cannot be told from others'"


@dataclass
class History:
    commit_times: list[int] = field(default_factory=list)
    branch_switches: int = 0
    branches: int = 0
    directories: int = 0
    unavailable: str = ""  # why there are no counts


@dataclass
class Commit:
    sha: str
    emails: tuple[str, str]  # the author's, before and after .mailmap
    written: int
    committed: int
    subject: str


@dataclass
class ReflogEntry:
    ref: str
    action: str
    written: int  # when the commit that it points to was written


def read(root: str, since: float, until: float) -> History:
    os.environ["GIT_PYTHON_REFRESH"] = "quiet"  # or importing it fails where there is no git
    import git

    try:
        repository = git.Git(root)
        repository.update_environment(GIT_OPTIONAL_LOCKS="0", GIT_NO_LAZY_FETCH="1")
        return _history(repository, since, until)
    except git.GitCommandNotFound:
        return History(unavailable="git is not on PATH")


def _history(repository: Git, since: float, until: float) -> History:
    heads = _heads(repository)
    email = _own_email(repository)
    if not email:
        return History(unavailable=NO_EMAIL)
    own = [
        commit
        for commit in _commits(repository, heads, since)
        if email in commit.emails and since <= commit.written <= until
    ]
    commits = _without_copies(own)
    reflog = _reflog(repository, heads, since)
    return History(
        commit_times=sorted(commit.written for commit in commits),
        branch_switches=_branch_switches(repository, reflog, heads),
        branches=_branches_committed_to(reflog, heads, since),
        directories=_directories(repository, commits),
    )


def _ask(repository: Git, *words: str) -> str:
    command = ["git"]
    for setting in PLAIN_OUTPUT:
        command += ["-c", setting]
    return str(repository.execute([*command, *words], with_exceptions=False))


def _log(repository: Git, heads: list[str], *options: str) -> list[str]:
    """The lines of `git log` over every branch and worktree."""
    output = _ask(repository, "log", "--ignore-missing", *options, "--branches", *heads, "--")
    return output.split("\n")


def _heads(repository: Git) -> list[str]:
    """The HEAD of each worktree, which may be on no branch."""
    common = _ask(repository, "rev-parse", "--git-common-dir")
    worktrees = os.path.join(str(repository.working_dir), common, "worktrees")
    if not os.path.isdir(worktrees):
        return ["HEAD"]
    others = [f"worktrees/{name}/HEAD" for name in os.listdir(worktrees)]
    if not others:
        return ["HEAD"]
    return ["main-worktree/HEAD", *others]


def _own_email(repository: Git) -> str:
    _, _, after_name = _ask(repository, "var", "GIT_AUTHOR_IDENT").partition("<")
    email, _, _ = after_name.partition(">")
    return email.lower()


def _commits(repository: Git, heads: list[str], since: float) -> list[Commit]:
    options = (
        f"--max-age={int(since)}",
        f"--max-count={MOST_COMMITS}",
        "--format=" + "%x00".join(COMMIT_FIELDS),
    )
    commits = []
    for line in _log(repository, heads, *options):
        fields = line.split("\0")
        if len(fields) != len(COMMIT_FIELDS):
            continue
        sha, email, mapped_email, written, committed, subject = fields
        emails = (email.lower(), mapped_email.lower())
        commits.append(Commit(sha, emails, int(written or 0), int(committed or 0), subject))
    return commits


def _without_copies(commits: list[Commit]) -> list[Commit]:
    """A rebased or cherry-picked copy is the same decision as its original."""
    earliest: dict[tuple[int, str], int] = {}
    for commit in sorted(commits, key=lambda commit: commit.committed):
        earliest.setdefault((commit.written, commit.subject), commit.committed)
    return [each for each in commits if each.committed == earliest[each.written, each.subject]]


def _directories(repository: Git, commits: list[Commit]) -> int:
    """How many top-level folders were the main one of some commit."""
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
    hashes = [commit.sha for commit in commits[:MOST_DIFFS]]
    main_folders = set()
    for numstat in _ask(repository, "log", *options, *hashes, "--").split("\0"):
        if weights := _folder_weights(numstat):
            main_folders.add(max(weights, key=weights.__getitem__))
    return len(main_folders)


def _folder_weights(numstat: str) -> Counter[str]:
    """For each top-level folder, one for every changed file and every changed line."""
    weights: Counter[str] = Counter()
    for line in numstat.split("\n"):
        fields = line.split("\t")
        if len(fields) != NUMSTAT_FIELDS:
            continue
        *line_counts, path = fields
        top, slash, _ = path.strip('"').partition("/")
        if slash:
            weights[top] += 1 + sum(int(count) for count in line_counts if count.isdigit())
        else:
            # Files at the root, lock files above all, go along with other work.
            # The root counts only when nothing else has changed.
            weights[""] = 0
    return weights


def _reflog(repository: Git, heads: list[str], since: float) -> list[ReflogEntry]:
    options = (
        "--walk-reflogs",
        "--date=unix",
        f"--max-count={MOST_REFLOG_ENTRIES}",
        "--format=%gD%x00%at%x00%gs",
    )
    entries = []
    for line in _log(repository, heads, *options):
        selector, _, rest = line.partition("\0")
        written, _, action = rest.partition("\0")
        ref, _, when = selector.rstrip("}").rpartition("@{")
        if when.isdigit() and int(when) >= since:
            entries.append(ReflogEntry(ref, action, int(written or 0)))
    return entries


def _branches_committed_to(reflog: list[ReflogEntry], heads: list[str], since: float) -> int:
    commits = [entry for entry in reflog if entry.action.startswith("commit")]
    refs = {entry.ref for entry in commits if entry.written >= since}
    return len(refs.difference(heads))


def _branch_switches(repository: Git, reflog: list[ReflogEntry], heads: list[str]) -> int:
    moves = []
    for entry in reflog:
        if entry.ref in heads and entry.action.startswith(CHECKOUT):
            source, _, target = entry.action.removeprefix(CHECKOUT).partition(" to ")
            moves.append((source, target))
    listed = _ask(repository, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
    branches = set(listed.split("\n"))
    # Git writes a detached source as a full hash, so any other was a branch, even if it is gone.
    branches.update(source for source, _ in moves if not _is_full_hash(source))
    return sum(source != target and {source, target} <= branches for source, target in moves)


def _is_full_hash(name: str) -> bool:
    return len(name) >= FULL_HASH_LENGTH and name.isalnum()
