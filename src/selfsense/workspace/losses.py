"""Asking git what a command would destroy. It only reads, and never runs the command."""

from __future__ import annotations

import os

from selfsense.base.git import Git
from selfsense.base.processes import NoAnswer
from selfsense.base.repository import current_branch, main_checkout, repository_root
from selfsense.base.secrets.masking import excerpt
from selfsense.base.system import portable
from selfsense.model.loss import Loss
from selfsense.readers.shell import hazards
from selfsense.readers.shell.command import commands
from selfsense.readers.shell.edits import checked_out_paths
from selfsense.workspace import worktree
from selfsense.workspace.preceding_commands import PrecedingCommands

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.shell.command import Command
    from selfsense.workspace.places import Whereabouts

PATIENCE = 1.8  # seconds; with a held lock, the person is still asked within three
MOST_COMMANDS = 40
MOST_COMMITS = 20
LONGEST_SUBJECT = 60
REFLOG_REACH = 100
UNTRACKED = "??"
IGNORED = "!!"
CONFLICTED = ("UU", "AA")


def loss_by(where: Whereabouts) -> Loss:
    loss = Loss()
    try:
        _inspect_all(where, loss)
    except NoAnswer as cause:
        loss.no_answer = str(cause)
    return loss


def _inspect_all(where: Whereabouts, loss: Loss) -> None:
    git = Git(PATIENCE)
    earlier = PrecedingCommands()
    looked_at = 0
    for command in commands(where.call.command):
        if found := set(hazards.hazards(command)) - {"skip-hooks", "force-add"}:
            looked_at += 1
            if looked_at > MOST_COMMANDS:
                raise NoAnswer(f"the line has over {MOST_COMMANDS} such commands")
            _Inspection(command, where, git, loss, earlier).inspect(found)
        earlier.note(command)


class _Inspection:
    def __init__(
        self,
        command: Command,
        where: Whereabouts,
        git: Git,
        loss: Loss,
        earlier: PrecedingCommands,
    ) -> None:
        self.command = command
        self.where = where
        self.project = where.project
        self.git = git
        self.loss = loss
        self.earlier = earlier
        self.folder = where.absolute(command.works_in())
        # What a ref is given to must never be able to take it for an option.
        self.targets = command.operands[1:]

    def inspect(self, found: set[str]) -> None:
        if "delete" in found:
            for path in hazards.deleted_paths(self.command):
                self._delete(self.where.absolute(path))
        elif self.command.program != "git":
            self.loss.judged = False
        else:
            self._git()

    def _git(self) -> None:
        match self.command.verb:
            case "reset":
                self._changes([":/"])
                self._reset()
            case "clean":
                self._clean()
            case "branch":
                for name in self.targets:
                    self._branch(name)
            case "stash":
                self._stash()
            case "rm":
                self._add(self._status(self.folder, self.targets, "--untracked-files=no"))
            case "worktree":
                for path in self.targets[1:]:
                    self._add(self._status(os.path.join(self.folder, path), ["."]))
            case "push":
                self._push()
            case _:
                self._changes(self._restored_paths())

    def _branch(self, name: str) -> None:
        if name in self.earlier.merged:
            return
        others = (f"--exclude={name}", "--branches", "--remotes", "--tags")
        only_there = self._subjects(f"refs/heads/{name}", "--not", *others)
        if only_there and not self._is_absorbed(name):
            self.loss.commits += only_there

    def _is_absorbed(self, name: str) -> bool:
        """After a squash or a cherry-pick, every file that the branch changed is the same here."""
        changed = self._ask("diff-tree", "-r", "--name-only", "--merge-base", "HEAD", name, "--")
        different = self._ask("diff-tree", "-r", "--name-only", "HEAD", name, "--")
        if not changed or different is None:
            return False
        return set(changed.splitlines()).isdisjoint(different.splitlines())

    def _stash(self) -> None:
        stashes = len((self._ask("stash", "list") or "").splitlines())
        if "clear" in self.targets:
            self.loss.stashes = stashes
        elif not self.earlier.applied_stash:
            self.loss.stashes = min(stashes, 1)

    def _restored_paths(self) -> list[str]:
        if self.command.verb == "restore":
            return self.targets
        on_disk = [
            word for word in self.targets if os.path.lexists(os.path.join(self.folder, word))
        ]
        paths = checked_out_paths(self.command) or on_disk
        is_forced = self.command.has_flag("f", "--force", "--discard-changes")
        return [":/"] if is_forced and not paths else paths

    def _changes(self, paths: list[str]) -> None:
        if not paths or self.earlier.saved_changes:
            return
        # Staged new files go too. A submodule's own changes stay.
        untracked = "all" if self.earlier.staged_all and paths == [":/"] else "no"
        options = (f"--untracked-files={untracked}", "--ignore-submodules=all")
        listed = self._status(self.folder, paths, *options)
        if self._keeps_staged(paths):
            listed = [(state, path) for state, path in listed if state[1] != " "]
        # Taking one side of a conflict is how it is resolved.
        self._add([(state, path) for state, path in listed if state not in CONFLICTED])

    def _keeps_staged(self, paths: list[str]) -> bool:
        """Restoring a path from the index does."""
        is_from_index = self.targets == paths != [":/"] and "--staged" not in self.command.args
        return is_from_index and not self.earlier.unstaged

    def _clean(self) -> None:
        options = [
            "--untracked-files=all" if self.command.has_flag("d") else "--untracked-files=normal"
        ]
        if self.command.has_flag("xX"):
            options.append("--ignored=matching")
        wanted = (IGNORED,) if self.command.has_flag("X") else (UNTRACKED, IGNORED)
        listed = self._status(self.folder, self.targets or ["."], *options)
        if not self.command.has_flag("d"):
            listed = [(state, path) for state, path in listed if not path.endswith("/")]
        self._add([(state, path) for state, path in listed if state in wanted])

    def _delete(self, pattern: str) -> None:
        import glob

        paths = glob.glob(pattern)
        if not paths:
            self.loss.judged = False  # it may hold a variable, or be made by an earlier command
        by_folder: dict[str, list[str]] = {}
        for path in paths:
            before, _, within = f"{portable(path)}/".partition("/.git/")
            if before != f"{portable(path)}/":
                self._delete_repository(before, only_a_lock=within.endswith(".lock/"))
            elif os.path.exists(os.path.join(path, ".git")) and not os.path.islink(path):
                self._delete_repository(path, only_a_lock=False)
                by_folder[path] = [path]
            else:
                by_folder.setdefault(os.path.dirname(path), []).append(path)
        for folder, inside in by_folder.items():
            self._add(self._status(folder, inside, "--untracked-files=all"))

    def _delete_repository(self, root: str, only_a_lock: bool) -> None:
        """A worktree's `.git` is a file, and takes no commit with it."""
        if only_a_lock or not os.path.isdir(os.path.join(root, ".git")):
            return
        self.loss.repository |= os.path.realpath(root) == main_checkout(self.project)
        self.folder = root
        self._commits("--branches", "--not", "--remotes")

    def _reset(self) -> None:
        if self.targets and not self.earlier.kept_head:
            current = current_branch(self.folder)
            self._commits(
                "HEAD", "--not", self.targets[0], f"--exclude={current}", "--branches", "--remotes"
            )

    def _push(self) -> None:
        """Commits on the remote that were never on the local branch are somebody else's."""
        current = current_branch(self.folder)
        remote, refspec = [*self.targets, "", ""][:2]
        source, _, target = (refspec.lstrip("+") or current).replace("HEAD", current).partition(":")
        if source.startswith("-"):
            return
        seen = self._ask("reflog", "show", f"-{REFLOG_REACH}", "--format=%H", source, "--") or ""
        self._commits(
            f"refs/remotes/{remote or 'origin'}/{target or source}", "--not", source, *seen.split()
        )

    def _commits(self, *revisions: str) -> None:
        self.loss.commits += self._subjects(*revisions)

    def _subjects(self, *revisions: str) -> list[str]:
        listed = self._ask("log", f"-{MOST_COMMITS}", "--format=%s", *revisions, "--") or ""
        return [excerpt(subject, LONGEST_SUBJECT) for subject in listed.splitlines()]

    def _ask(self, *words: str) -> str | None:
        answer = self.git.ask(self.folder, *words)
        if answer is None:
            self.loss.judged = False
        return answer

    def _status(self, folder: str, paths: list[str], *options: str) -> list[tuple[str, str]]:
        listed = worktree.uncommitted(self.git, folder, paths, *options)
        if listed is None:
            self.loss.judged = False
        return listed or []

    def _add(self, listed: list[tuple[str, str]]) -> None:
        if not listed:
            return
        root = repository_root(os.path.dirname(listed[0][1])) or self.project
        for state, path in listed:
            inside = worktree.relative(path, root) + ("/" if path.endswith("/") else "")
            is_tracked = state not in (UNTRACKED, IGNORED)
            is_output = hazards.is_regenerated(inside, is_tracked) or (
                state == IGNORED and hazards.is_disposable(inside)
            )
            # A file that is already gone has nothing to lose.
            if os.path.lexists(path) and not is_output:
                self.loss.files[worktree.relative(path, self.project)] = os.lstat(path).st_mtime
