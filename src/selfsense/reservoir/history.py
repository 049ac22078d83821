"""The person's own recent work, read from git. What the agent did in one turn counts once."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from selfsense.base.display import clip
from selfsense.base.git import Git
from selfsense.base.processes import NOT_STARTED, NoAnswer
from selfsense.reservoir.turns import Turn, during

Item = TypeVar("Item")

# A hook waits for this reading, so only so much of a busy repository is read.
PATIENCE = 6  # seconds
MOST_COMMITS = 2000
MOST_DIFFS = 100
MOST_REFLOG_ENTRIES = 2000
CHECKOUT = "checkout: moving from "
COMMIT_FIELDS = (
    "%H",
    "%ae",
    "%aE",
    "%at",
    "%ct",
    "%s",
    "%(trailers:key=Co-authored-by,valueonly,separator=%x20)",
)
AN_AGENT = (
    r"(?i)noreply@(?:anthropic|openai)\.com|\[bot\]|\b(?:codex|copilot|cursor ?agent|openclaw)\b"
)
NUMSTAT_FIELDS = 3  # lines added, lines removed, path
NO_EMAIL = "git has no user.email, so your commits cannot be told from others'"
NOT_SAFE = "git refuses this repository, because someone else owns it (see safe.directory)"


class Unavailable(Exception):
    """Says why there are no counts."""


@dataclass
class History:
    decision_times: list[int] = field(default_factory=list)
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
    is_agents: bool  # it names an agent as its co-author


@dataclass
class ReflogEntry:
    ref: str
    action: str
    at: int
    written: int  # when the commit that it points to was written


class Repository:
    def __init__(self, root: str) -> None:
        self.root = root
        self.git = Git(PATIENCE)

    def ask(self, *words: str, needed: bool = False) -> str:
        """If git fails, there is no answer; or no reading at all, if the answer is `needed`."""
        finished = self.git.run(self.root, *words)
        if finished.failed and needed:
            raise Unavailable(_reason(finished.complaint.decode("utf-8", "replace")))
        return finished.output.decode("utf-8", "replace").removesuffix("\n")


def read(root: str, since: float, until: float, turns: list[Turn], runs: list[Turn]) -> History:
    """`runs` are those that nobody attended."""
    try:
        return _history(Repository(root), since, until, turns, runs)
    except NoAnswer as cause:
        is_missing = str(cause) == NOT_STARTED
        return History(unavailable="git is not on PATH" if is_missing else "git took too long")
    except Unavailable as reason:
        return History(unavailable=str(reason))


def _history(
    repository: Repository, since: float, until: float, turns: list[Turn], runs: list[Turn]
) -> History:
    heads = _heads(repository)
    own = _own_commits(repository, heads, since, until)
    # What an agent commits outside a turn that the person began is no decision of theirs.
    alone = {each.written for each in own if each.is_agents and not during(turns, each.written)}
    own = [each for each in own if each.written not in alone and not during(runs, each.written)]
    decisions = _by_turn(_without_copies(own), lambda commit: commit.written, turns)
    reflog = _reflog(repository, heads, since)
    reflog = [each for each in reflog if each.written not in alone and not during(runs, each.at)]
    switches = _branch_switches(repository, reflog, heads)
    return History(
        decision_times=_times_of(decisions, turns),
        branch_switches=len(_by_turn(switches, lambda entry: entry.at, turns)),
        branches=_branches_committed_to(reflog, heads, since, turns),
        directories=_directories(repository, decisions),
    )


def _by_turn(items: list[Item], when: Callable[[Item], int], turns: list[Turn]) -> list[list[Item]]:
    """One group for each turn of the agent, and one for each item outside them."""
    groups: dict[str | int, list[Item]] = {}
    for position, item in enumerate(items):
        turn = during(turns, when(item))
        groups.setdefault(turn.name if turn else position, []).append(item)
    return list(groups.values())


def _own_commits(
    repository: Repository, heads: list[str], since: float, until: float
) -> list[Commit]:
    emails = _own_emails(repository)
    return [
        commit
        for commit in _commits(repository, heads, since)
        if emails.intersection(commit.emails) and since <= commit.written <= until
    ]


def _times_of(decisions: list[list[Commit]], turns: list[Turn]) -> list[int]:
    """The person's part in the agent's commit was to ask for it."""
    written = [commits[0].written for commits in decisions]
    return sorted(turn.start if (turn := during(turns, at)) else at for at in written)


def _reason(complaint: str) -> str:
    if "safe.directory" in complaint:
        return NOT_SAFE
    first_line, _, _ = complaint.strip().partition("\n")
    return f"git cannot read this repository ({clip(first_line, 200)})"


def _log(
    repository: Repository, heads: list[str], *options: str, needed: bool = False
) -> list[str]:
    """The lines of `git log` over every branch and worktree."""
    words = ("log", "--ignore-missing", *options, "--branches", *heads, "--")
    return repository.ask(*words, needed=needed).split("\n")


def _heads(repository: Repository) -> list[str]:
    """The HEAD of each worktree, which may be on no branch."""
    common = repository.ask("rev-parse", "--git-common-dir", needed=True)
    worktrees = os.path.join(repository.root, common, "worktrees")
    if not os.path.isdir(worktrees):
        return ["HEAD"]
    others = [f"worktrees/{name}/HEAD" for name in os.listdir(worktrees)]
    if not others:
        return ["HEAD"]
    return ["main-worktree/HEAD", *others]


def _own_emails(repository: Repository) -> set[str]:
    """The configured address, and the one that .mailmap makes of it."""
    contact, bracket, _ = repository.ask("var", "GIT_AUTHOR_IDENT").rpartition(">")
    email = _email_in(contact)
    if not email:
        raise Unavailable(NO_EMAIL)
    mapped = repository.ask("check-mailmap", "--", contact + bracket)
    return {email, _email_in(mapped) or email}


def _email_in(contact: str) -> str:
    _, _, after_name = contact.partition("<")
    email, _, _ = after_name.partition(">")
    return email.lower()


def _commits(repository: Repository, heads: list[str], since: float) -> list[Commit]:
    options = (
        f"--max-age={int(since)}",
        f"--max-count={MOST_COMMITS}",
        "--format=" + "%x00".join(COMMIT_FIELDS),
    )
    commits = []
    for line in _log(repository, heads, *options, needed=True):
        fields = line.split("\0")
        if len(fields) != len(COMMIT_FIELDS):
            continue
        sha, email, mapped_email, written, committed, subject, co_authors = fields
        emails = (email.lower(), mapped_email.lower())
        commits.append(
            Commit(
                sha,
                emails,
                int(written or 0),
                int(committed or 0),
                subject,
                bool(re.search(AN_AGENT, co_authors)),
            )
        )
    return commits


def _without_copies(commits: list[Commit]) -> list[Commit]:
    """A rebased or cherry-picked copy is the same decision as its original."""
    earliest: dict[tuple[int, str], int] = {}
    for commit in sorted(commits, key=lambda commit: commit.committed):
        earliest.setdefault((commit.written, commit.subject), commit.committed)
    return [each for each in commits if each.committed == earliest[each.written, each.subject]]


def _directories(repository: Repository, decisions: list[list[Commit]]) -> int:
    """How many top-level folders were the main one of some decision."""
    hashes = [commit.sha for commits in decisions for commit in commits]
    numstats = _numstats(repository, hashes[:MOST_DIFFS])
    main_folders = set()
    for commits in decisions:
        numstat = "\n".join(numstats.get(commit.sha, "") for commit in commits)
        if weights := _folder_weights(numstat):
            main_folders.add(max(weights, key=weights.__getitem__))
    return len(main_folders)


def _numstats(repository: Repository, hashes: list[str]) -> dict[str, str]:
    if not hashes:
        return {}
    options = (
        "--no-walk",
        "--numstat",
        "--no-renames",
        "--no-ext-diff",
        "--no-textconv",
        "--format=%x00%H",
    )
    numstats = {}
    for record in repository.ask("log", *options, *hashes, "--").split("\0"):
        sha, _, numstat = record.partition("\n")
        numstats[sha] = numstat
    return numstats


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


def _reflog(repository: Repository, heads: list[str], since: float) -> list[ReflogEntry]:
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
            entries.append(ReflogEntry(ref, action, int(when), int(written or 0)))
    return entries


def _branches_committed_to(
    reflog: list[ReflogEntry], heads: list[str], since: float, turns: list[Turn]
) -> int:
    commits = [entry for entry in reflog if entry.action.startswith("commit")]
    on_branches = [entry for entry in commits if entry.written >= since and entry.ref not in heads]
    return len({entries[0].ref for entries in _by_turn(on_branches, lambda each: each.at, turns)})


def _branch_switches(
    repository: Repository, reflog: list[ReflogEntry], heads: list[str]
) -> list[ReflogEntry]:
    moves = []
    for entry in reflog:
        if entry.ref in heads and entry.action.startswith(CHECKOUT):
            source, _, target = entry.action.removeprefix(CHECKOUT).partition(" to ")
            moves.append((entry, source, target))
    listed = repository.ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")
    branches = set(listed.split("\n"))
    # Git writes a detached source as a full hash, so any other was a branch, even if it is gone.
    branches.update(source for _, source, _ in moves if not _is_full_hash(source))
    return [
        entry
        for entry, source, target in moves
        if source != target and {source, target} <= branches
    ]


def _is_full_hash(name: str) -> bool:
    return len(name) >= 40 and name.isalnum()
