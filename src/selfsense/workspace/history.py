"""What git's commits and stashes hold. Each question but `contents` may raise NoAnswer."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.processes import NoAnswer
from selfsense.base.repository import repository_root
from selfsense.workspace.contents import algorithm_of, id_of
from selfsense.workspace.status import MOST_NAMED, Change, literally, real_id

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from selfsense.base.git import Git

    Held = dict[str, list[str]]  # for each path, the ids that it has had; the latest first

RAW = ("--raw", "-z", "--no-abbrev", "--no-renames")
LOG = ("log", "--format=", "-m", "--root", "--ignore-missing", *RAW)
ALL_COMMITS = ("--exclude=refs/stash", "--all", "HEAD")
RECENT_COMMITS = 50
WRITING_A_COMMIT = ("commit", "cherry-pick", "revert", "am")  # as the reflog has them
IN_A_REBASE = ("(pick)", "(reword)", "(squash)", "(fixup)", "(continue)")
SUBMODULE = "160000"  # as a mode


def between(git: Git, root: str, old: str, new: str) -> dict[str, tuple[str, str]]:
    """The ids before and after, of each file that differs between two commits."""
    nothing = "" if old and new else id_of(b"", algorithm_of(old or new), b"tree")
    listed = git.run(root, "diff-tree", "-r", *RAW, old or nothing, new or nothing, "--")
    return {each.path: (each.before, each.after) for each in _changes_in(listed.output)}


def in_recent_commits(git: Git, root: str) -> Held:
    return _held(_log(git, root, f"-{RECENT_COMMITS}", *ALL_COMMITS, "--"))


def in_all_commits(git: Git, root: str, named: list[str]) -> Held:
    """At these paths. In a long history that may take too long."""
    only = literally(named) if len(named) <= MOST_NAMED else []
    return _held(_log(git, root, "--full-history", *ALL_COMMITS, "--", *only))


def of_commits(git: Git, root: str, commits: list[str]) -> list[tuple[str, list[Change]]]:
    """What each changes. For a merge, only the files that are as in none of its parents."""
    words = ("log", "--format=%x01%H", "-c", "--root", *RAW, "--no-walk=unsorted", "--stdin", "--")
    listed = git.run(root, *words, given="\n".join(commits) + "\n").output if commits else b""
    parts = [part.partition(b"\0") for part in listed.split(b"\x01")[1:]]
    return [(commit.decode().strip(), _changes_in(rest)) for commit, _, rest in parts]


def made_since(git: Git, root: str, old_head: str) -> list[str]:
    """The commits that were written here since HEAD was that one, and not merely fetched."""
    listed = (
        git.ask(root, "reflog", "show", f"-{RECENT_COMMITS}", "--format=%H %gs", "HEAD", "--") or ""
    )
    made = []
    for commit, _, action in (line.partition(" ") for line in listed.splitlines()):
        if commit == old_head:
            break
        how = action.partition(":")[0]
        if how.startswith(WRITING_A_COMMIT) or how.endswith(IN_A_REBASE) or "Merge made" in action:
            made.append(commit)
    return made


def stashes(git: Git, root: str) -> list[str]:
    """Their commits, the latest first."""
    words = ("rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--")
    return (git.ask(root, *words) or "").split()


def autostashes(git: Git, root: str) -> list[str]:
    """What a merge or a rebase has put aside until it is over. No command prints a rebase's."""
    words = ("--git-path", "rebase-merge/autostash", "--git-path", "rebase-apply/autostash")
    places = (git.ask(root, "rev-parse", *words) or "").splitlines()
    found = [files.first_line(os.path.join(root, place)) for place in places]
    return ["MERGE_AUTOSTASH", *filter(str.isalnum, found)]


def in_stashes(git: Git, root: str, commits: list[str]) -> Held:
    return _held(_stashed(git, root, commits))


def of_stash(git: Git, root: str, commit: str) -> list[Change]:
    """Each file that it holds, against the commit that it was made on."""
    return [each for each in _stashed(git, root, [commit]) if each.after]


def _stashed(git: Git, root: str, commits: list[str]) -> list[Change]:
    # The third parent holds the untracked files.
    asked = "".join(f"{commit}\n{commit}^3\n" for commit in commits)
    return _log(git, root, "--first-parent", "--no-walk", "--stdin", "--", given=asked)


def contents(git: Git, root: str, identities: Iterable[str]) -> dict[str, bytes]:
    """As git stores them, with no filter. Any that it cannot give are left out."""
    asked = "".join(f"{each}\n" for each in dict.fromkeys(filter(str.isalnum, identities)))
    try:
        output = git.run(root, "cat-file", "--batch", given=asked).output if asked else b""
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


def has_object(git: Git, root: str, identity: str) -> bool:
    """Reachable or not."""
    return git.ask(root, "cat-file", "-e", identity) is not None


def _log(git: Git, root: str, *words: str, given: str = "") -> list[Change]:
    finished = git.run(root, *LOG, *words, given=given)
    if finished.failed and os.path.isdir(root) and repository_root(root):
        raise NoAnswer("`git log` failed")
    return _changes_in(finished.output)


def _held(changes: list[Change]) -> Held:
    held: Held = {}
    for each in changes:
        if each.after:
            held.setdefault(each.path, []).append(each.after)
    return held


def _changes_in(output: bytes) -> list[Change]:
    fields = iter(os.fsdecode(output).split("\0"))
    found = []
    for field in fields:
        if field.lstrip().startswith(":"):
            # The modes, then the ids: one for each parent, and the commit's own last.
            *words, _ = field.split()
            mode, before, after = words[len(words) // 2 - 1], words[len(words) // 2], words[-1]
            found.append(Change(next(fields, ""), mode, real_id(before), real_id(after)))
    return [each for each in found if each.mode != SUBMODULE]
