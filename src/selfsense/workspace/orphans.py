"""The commits that a git command would leave on no branch."""

from __future__ import annotations

from selfsense.base.git import Git
from selfsense.base.lists import contains_any
from selfsense.base.masking import excerpt
from selfsense.base.processes import NoAnswer
from selfsense.parse.hazards import moves_a_branch
from selfsense.parse.shell import Command
from selfsense.workspace import checkouts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.ledger.events import Loss
    from selfsense.workspace.preceding_commands import PrecedingCommands

MOST_COMMITS = 20
MOST_BRANCHES = 30
REFLOG_REACH = 100


class Orphans:
    def __init__(self, git: Git, folder: str, loss: Loss) -> None:
        self.git = git
        self.folder = folder
        self.loss = loss

    def inspect(self, command: Command, earlier: PrecedingCommands) -> None:
        targets = command.operands[1:]
        if moves_a_branch(command):
            self._move(command, targets, earlier)
        elif command.verb == "reset" and targets and not earlier.kept_head:
            self._only_on("HEAD", [checkouts.branch(self.git, self.folder)], targets[0])
        elif command.verb == "branch" and (not targets or contains_any("".join(targets), "$`{")):
            self._delete_unnamed()
        elif command.verb == "branch":
            self._delete([name for name in targets if name not in earlier.merged])
        elif command.verb == "push":
            self._push(command, targets, earlier)

    def not_pushed(self) -> None:
        self._note("--branches", "--not", "--remotes")

    def on_no_branch(self) -> None:
        """A worktree's HEAD goes with it."""
        self._only_on("HEAD", [])

    def _move(self, command: Command, targets: list[str], earlier: PrecedingCommands) -> None:
        name, start = [*targets, "HEAD", "HEAD"][:2]
        if command.verb == "branch" and command.has_flag("mMcC") and len(targets) > 1:
            name, start = start, name  # the first is renamed to the second
        is_kept = name in earlier.merged or earlier.kept_head
        if targets and not is_kept and self._exists(f"refs/heads/{name}"):
            self._only_on(f"refs/heads/{name}", [name], start)

    def _delete(self, names: list[str]) -> None:
        for name in names[:MOST_BRANCHES]:
            before = list(self.loss.commits)
            self._only_on(f"refs/heads/{name}", names)
            if self.loss.commits != before and self._is_absorbed(name):
                self.loss.commits = before

    def _delete_unnamed(self) -> None:
        """As through `xargs`. It could be any branch but the one that is checked out."""
        current = checkouts.branch(self.git, self.folder)
        listed = self._ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads") or ""
        before = list(self.loss.commits)
        self._delete([name for name in listed.split() if name != current])
        if self.loss.commits != before:
            self.loss.commits = before
            raise NoAnswer("it does not name the branches, and some have commits of their own")

    def _only_on(self, tip: str, going: list[str], *staying: str) -> None:
        others = [*(f"--exclude={name}" for name in going), "--branches", "--remotes", "--tags"]
        self._note(tip, "--not", *staying, *others)

    def _is_absorbed(self, name: str) -> bool:
        """After a squash or a cherry-pick, every file that the branch changed is the same here."""
        fork = (self._ask("merge-base", "HEAD", name) or "").strip()
        changed = fork and self._ask("diff-tree", "-r", "--name-only", fork, name, "--")
        different = self._ask("diff-tree", "-r", "--name-only", "HEAD", name, "--")
        if not changed or different is None:
            return False
        return set(changed.splitlines()).isdisjoint(different.splitlines())

    def _push(self, command: Command, targets: list[str], earlier: PrecedingCommands) -> None:
        """Commits on the remote that were never on the local branch are somebody else's."""
        if earlier.fetched and earlier.rebased:
            return
        if earlier.fetched and "--force-with-lease" in command.args:
            raise NoAnswer("the same line fetches first, and then the lease protects nothing")
        remote, *refspecs = targets or ["origin"]
        current = checkouts.branch(self.git, self.folder)
        if command.has_flag("", "--all", "--branches", "--mirror"):
            place = f"refs/remotes/{remote}" if "--mirror" in command.args else "refs/heads"
            depth = place.count("/") + 1
            refspecs = (
                self._ask("for-each-ref", f"--format=%(refname:lstrip={depth})", place) or ""
            ).split()
        for refspec in refspecs[:MOST_BRANCHES] or [current]:
            source, _, target = refspec.lstrip("+").replace("HEAD", current).partition(":")
            there = f"refs/remotes/{remote}/{(target or source).removeprefix('refs/heads/')}"
            if not source.startswith("-") and self._exists(there):
                words = ("reflog", "show", f"-{REFLOG_REACH}", "--format=%H", source, "--")
                seen = (self.git.ask(self.folder, *words) or "").split()
                self._note("--ignore-missing", there, "--not", source or "--branches", *seen)
            elif len(refspecs) <= 1:
                self.loss.judged = False

    def _exists(self, ref: str) -> bool:
        return self.git.ask(self.folder, "rev-parse", "--verify", "--quiet", ref) is not None

    def _note(self, *revisions: str) -> None:
        listed = self._ask("log", f"-{MOST_COMMITS}", "--format=%s", *revisions, "--") or ""
        subjects = [excerpt(subject, 60) for subject in listed.splitlines()]
        self.loss.commits += [each for each in subjects if each not in self.loss.commits]

    def _ask(self, *words: str) -> str | None:
        answer = self.git.ask(self.folder, *words)
        if answer is None:
            self.loss.judged = False
        return answer
