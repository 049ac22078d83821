"""Asking git what a call would destroy: files, stashes and commits. It never runs the command."""

from __future__ import annotations

import os

from selfsense.base.git import Git
from selfsense.base.lists import contains_any
from selfsense.base.masking import excerpt
from selfsense.base.processes import NoAnswer
from selfsense.base.repository import main_checkout, repository_root
from selfsense.base.system import portable
from selfsense.ledger.events import Loss
from selfsense.parse import effects, hazards
from selfsense.parse.effects import checked_out_paths, overwritten
from selfsense.parse.hazards import moves_a_branch
from selfsense.parse.shell import Command, commands
from selfsense.workspace import checkouts, history, paths
from selfsense.workspace.checkouts import Whereabouts
from selfsense.workspace.status import (
    MOST_NAMED,
    UNTRACKED,
    WITH_IGNORED,
    WITH_UNTRACKED,
    Change,
    Status,
    ignored_among,
    literally,
)

# What the earlier commands of a shell line will have done by the time a later one runs.


class PrecedingCommands:
    def __init__(self) -> None:
        self.staged_all = False
        self.unstaged = False
        self.saved_changes = False  # in a commit or a patch
        self.kept_head = False  # under a new branch or tag
        self.merged: list[str] = []
        self.stash: Command | None = None  # that has made one, which is still there
        self.applied_stash = False
        self.amended = False
        self.fetched = False
        self.rebased = False  # so what was fetched has been taken in

    def note(self, command: Command) -> None:
        if command.program != "git":
            return
        verb, targets = command.verb, command.operands[1:]
        self.fetched |= verb == "fetch"
        self.amended |= verb == "commit" and "--amend" in command.args
        self.rebased |= verb in ("rebase", "merge", "pull")
        if verb in ("merge", "cherry-pick", "rebase"):
            self.merged += targets
        elif verb == "stash":
            self._note_stash(command)
        elif verb in ("branch", "tag") and not command.has_flag("dD", "--delete", "--list"):
            self.kept_head |= len(targets) == 1 and targets == command.args[-1:]
        else:
            self._note_changes(command)

    def _note_changes(self, command: Command) -> None:
        if command.verb == "add":
            self.staged_all |= command.has_flag("Au", "--all") or command.operands[1:] == ["."]
        elif command.verb == "commit":
            self.saved_changes |= self.staged_all or command.has_flag("a", "--all")
        elif command.verb == "diff":
            self.saved_changes |= bool(command.writes)
        elif command.verb in ("reset", "restore"):
            self.unstaged |= command.verb == "reset" or command.has_flag("S", "--staged")

    def _note_stash(self, command: Command) -> None:
        action = effects.stash_action(command)
        self.applied_stash |= action == "apply"
        if action in ("push", "pop"):
            self.stash = command if action == "push" else None


PATIENCE = 1.8  # seconds; with a held lock, the person is still asked within three
MOST_COMMANDS = 40
MOST_CHECKOUTS = 40
TRACKED_ONLY = "--untracked-files=no"
CONFLICTED = "UU"
EVERYTHING = [":/"]


class AtRisk:
    """A file with uncommitted content, or an ignored file or folder, that a call is aimed at."""

    def __init__(self, root: str, path: str, in_head: str, is_ignored: bool) -> None:
        self.root = root
        self.path = path
        self.in_head = in_head
        self.is_ignored = is_ignored
        self.is_known = False  # the command is one of those that are known to destroy work
        self.is_resized = False


class Inspection:
    def __init__(self, where: Whereabouts) -> None:
        self.where = where
        self.git = Git(PATIENCE)
        self.earlier = PrecedingCommands()
        self.loss = Loss()
        self.at_risk: list[AtRisk] = []
        self.stashes: dict[str, list[str]] = {}  # the commits of those that it drops, by worktree
        self.staged: dict[str, list[Change]] = {}  # that only the index has, likewise
        self.unwatched: list[str] = []  # folders outside any repository that would be deleted
        self.folder = where.cwd
        self.hazardous = 0  # commands so far
        try:
            self._inspect_all()
        except NoAnswer as cause:
            self.loss.no_answer = str(cause)

    def _inspect_all(self) -> None:
        call = self.where.call
        in_line = commands(call.command)
        replaced = [edit.path for edit in call.edits if not call.command and edit.kind != "change"]
        replaced = _with_what_is_behind(list(map(self.where.absolute, replaced)))
        for position, command in enumerate(in_line):
            replaced += self._inspect_one(command, in_line[position + 1 :])
            replaced += self._overwritten_by(command)
            self.earlier.note(command)
        self._add_named([path for each in replaced for path in self._on_disk(each)], is_known=False)

    def _inspect_one(self, command: Command, later: list[Command]) -> list[str]:
        """Returns the files that it removes as a part of ordinary work."""
        found = set(hazards.hazards(command)) - {"skip-hooks", "force-add", "admin-merge"}
        removed = hazards.removed_paths(command)
        is_recursive = bool(removed) and hazards.is_recursive(command)
        self.hazardous += bool(found or is_recursive)
        if self.hazardous > MOST_COMMANDS:
            raise NoAnswer(f"the line has over {MOST_COMMANDS} such commands")
        if is_recursive and not hazards.is_made_again(command, later):
            self._delete(removed)
        elif hazards.removes_a_checkout(command):
            self._remove_checkouts(command, is_known="discard" in found)
        elif found - {"delete"}:
            self._inspect(command, found)
        else:
            return removed
        return []

    def _overwritten_by(self, command: Command) -> list[str]:
        """A program writes through a link, so the file behind it is meant too."""
        named = [self.where.absolute(path) for path in overwritten(command)]
        return _with_what_is_behind([path for path in named if not os.path.isdir(path)])

    def _remove_checkouts(self, command: Command, is_known: bool) -> None:
        """If the line does not say which, as in a loop, each of them is saved."""
        self.folder = self.where.absolute(command.works_in())
        root = paths.root_of(self.folder) or self.folder
        if command.verb == "submodule":
            every = checkouts.submodules(self.git, root)
        else:
            every = [
                each for each in checkouts.worktrees(self.git, root) if each != main_checkout(root)
            ]
        named = self._those_named(every, command)
        named = every if "--all" in command.args else named
        for checkout in (named or every)[:MOST_CHECKOUTS]:
            self._add_checkout(checkout, is_known=is_known and bool(named))

    def _those_named(self, every: list[str], command: Command) -> list[str]:
        targets = [os.path.expanduser(each) for each in command.operands[2:]]
        places = [paths.on_disk(os.path.join(self.folder, each)) for each in targets]
        return [each for each in every if any(paths.is_within(each, place) for place in places)]

    def _reset_submodules(self, command: Command) -> None:
        every = checkouts.submodules(self.git, paths.root_of(self.folder) or self.folder)
        for root in (self._those_named(every, command) or every)[:MOST_CHECKOUTS]:
            self._add(root, [], TRACKED_ONLY)

    def _add_checkout(self, root: str, is_known: bool) -> None:
        status = Status.asked(self.git, root, (WITH_UNTRACKED, WITH_IGNORED), [])
        for path in status.listed:
            self._note(path, status, is_known)
        if main_checkout(root) != root:
            self.folder = root
            self._orphans().on_no_branch()

    def _drop_stashes(self, targets: list[str]) -> None:
        root = paths.root_of(self.folder)
        commits = history.stashes(self.git, root) if root else []
        digits = "".join(filter(str.isdecimal, "".join(targets[1:])))
        # A stash that the line has made first is the one on top.
        position = int(digits[:6] or 0) - bool(self.earlier.stash)
        if targets[0] == "clear" or position < 0:
            self._drop_new_stash()
        if targets[0] == "drop":
            commits = commits[position : position + 1] if position >= 0 else []
        if root and commits:
            self.stashes.setdefault(root, []).extend(commits)

    def _drop_new_stash(self) -> None:
        """Git does not have it yet, so the files that will go into it are saved."""
        stashing = self.earlier.stash
        if stashing is None or self.earlier.applied_stash:
            return
        named = stashing.args[stashing.args.index("--") + 1 :] if "--" in stashing.args else []
        takes_new = stashing.has_flag("ua", "--include-untracked", "--all")
        options = [WITH_UNTRACKED if takes_new else TRACKED_ONLY]
        options += [WITH_IGNORED] if stashing.has_flag("a", "--all") else []
        status = self._status(self.folder, named, *options)
        for path in status.listed:
            self._note(path, status, is_known=False)

    def _inspect(self, command: Command, found: set[str]) -> None:
        self.folder = self.where.absolute(command.works_in())
        if command.program != "git":
            self.loss.judged = False
            return
        # What a ref is given to must never be able to take it for an option.
        targets = command.operands[1:]
        if found - {"discard"} and command.verb != "clean":
            self._orphans().inspect(command, self.earlier)
        if command.verb == "reset":
            self._changes(command, EVERYTHING)
        elif command.verb == "clean":
            self._clean(command, targets or ["."])
        elif command.verb == "rm":
            self._add(self.folder, targets, TRACKED_ONLY)
        elif command.verb == "stash":
            self._drop_stashes(targets)
        elif command.verb == "submodule":
            self._reset_submodules(command)
        elif command.verb in ("checkout", "switch", "restore") and "discard" in found:
            self._changes(command, self._restored_paths(command))

    def _orphans(self) -> Orphans:
        return Orphans(self.git, self.folder, self.loss)

    def _restored_paths(self, command: Command) -> list[str]:
        targets = command.operands[1:]
        if command.verb == "restore":
            return targets
        on_disk = [word for word in targets if os.path.lexists(os.path.join(self.folder, word))]
        named = checked_out_paths(command) or on_disk
        is_forced = command.has_flag("f", "--force", "--discard-changes")
        return EVERYTHING if is_forced and not named else named

    def _changes(self, command: Command, named: list[str]) -> None:
        if not named or self.earlier.saved_changes or self.earlier.stash:
            return
        # Staged new files go too.
        takes_new = self.earlier.staged_all and named == EVERYTHING
        status = self._status(self.folder, named, WITH_UNTRACKED if takes_new else TRACKED_ONLY)
        is_from_index = command.operands[1:] == named and not command.has_flag("S", "--staged")
        self._note_changes(
            status, is_from_index and named != EVERYTHING and not self.earlier.unstaged
        )

    def _note_changes(self, status: Status, keeps_staged: bool) -> None:
        for path, state in status.states.items():
            # Taking one side of a conflict is how it is resolved.
            if state != CONFLICTED and not (keeps_staged and state[1] == "."):
                self._note(path, status, is_known=True)
        if not keeps_staged and status.only_in_index:
            self.staged.setdefault(status.root, []).extend(status.only_in_index)

    def _clean(self, command: Command, named: list[str]) -> None:
        takes_folders = command.has_flag("d") or named != ["."]
        options = [WITH_UNTRACKED if takes_folders else "--untracked-files=normal"]
        options += [WITH_IGNORED] if command.has_flag("xX") else []
        status = self._status(self.folder, named, *options)
        untracked = [path for path, state in status.states.items() if state == UNTRACKED]
        for path in status.ignored if command.has_flag("X") else untracked + status.ignored:
            if takes_folders or not path.endswith("/"):
                self._note(path, status, is_known=True)
        self._clean_checkouts(command, status.root, untracked + status.ignored)

    def _clean_checkouts(self, command: Command, root: str, listed: list[str]) -> None:
        flags = [word for word in command.args if word.startswith("-")]
        if "".join(flags).count("f") > 1:  # forced twice, it takes worktrees too
            self._add_checkouts_in([os.path.join(root, each.rstrip("/")) for each in listed])

    def _delete(self, patterns: list[str]) -> None:
        if any("$" in each and not hazards.is_disposable(each) for each in patterns):
            self.loss.judged = False
        named = []
        for pattern in patterns:
            if repository_root(self.where.absolute(pattern)) is None:
                self.loss.judged &= hazards.is_disposable(pattern)
            named += [path for path in self._on_disk(pattern) if not self._is_gits_own(path)]
        self.unwatched += [path for path in named if repository_root(path) is None]
        self._add_named(named, is_known=True)
        self._add_checkouts_in(named)

    def _add_checkouts_in(self, deleted: list[str]) -> None:
        """To the repository around it, a worktree or a submodule is only a folder."""
        folders = [path for path in deleted if os.path.isdir(path) and not os.path.islink(path)]
        root = paths.root_of(self.where.project)
        if not folders or not root:
            return
        others = checkouts.worktrees(self.git, root) + checkouts.submodules(self.git, root)
        for checkout in others[:MOST_CHECKOUTS]:
            if any(paths.is_within(checkout, folder) for folder in folders):
                self._add_checkout(checkout, is_known=True)

    def _on_disk(self, pattern: str) -> list[str]:
        """Its brackets may have been quoted, and so be part of the name."""
        path = self.where.absolute(pattern)
        if os.path.lexists(path) or not any(sign in path for sign in "*?["):
            found = [path] if os.path.lexists(path) else []
        else:
            import glob

            found = glob.glob(path)
        # With a slash at its end, a link means the folder behind it.
        return [paths.on_disk(each, follows_link=pattern.endswith("/")) for each in found]

    def _is_gits_own(self, path: str) -> bool:
        before, is_inside, within = f"{portable(path)}/".partition("/.git/")
        if is_inside and not within.endswith(".lock/"):
            self._delete_repository(before)
        elif not is_inside and not os.path.islink(path):
            self._delete_repository(path)
        return bool(is_inside)

    def _delete_repository(self, root: str) -> None:
        """A worktree's `.git` is a file, and takes no commit with it."""
        if os.path.isdir(os.path.join(root, ".git")):
            self.loss.repository |= os.path.realpath(root) == main_checkout(self.where.project)
            self.folder = root
            self._orphans().not_pushed()

    def _add_named(self, named: list[str], is_known: bool) -> None:
        by_root: dict[str, list[str]] = {}
        for path in named:
            # Deleting a link leaves what it points to.
            if root := repository_root(os.path.dirname(path) if os.path.islink(path) else path):
                by_root.setdefault(root, []).append(
                    "." if path == root else paths.relative(path, root)
                )
        for root, inside in by_root.items():
            self._add_inside(root, inside, is_known)

    def _add_inside(self, root: str, inside: list[str], is_known: bool) -> None:
        asked = literally(inside) if len(inside) <= MOST_NAMED else []
        status = Status.asked(self.git, root, (WITH_UNTRACKED, WITH_IGNORED), asked)
        listed = _among(status.listed, inside)
        # For a part of an ignored folder, `git status` names the whole, or nothing.
        found = {path.rstrip("/") for path in listed}
        deeper = [path for path in inside if "/" in path and path not in found]
        listed += ignored_among(self.git, root, deeper)
        for path in dict.fromkeys(listed):
            self._note(path, status, is_known)

    def _add(self, folder: str, named: list[str], *options: str) -> None:
        status = self._status(folder, named, *options)
        for path in status.states:
            self._note(path, status, is_known=True)

    def _status(self, folder: str, named: list[str], *options: str) -> Status:
        if repository_root(folder) is None or not os.path.isdir(folder):
            self.loss.judged = False
            return Status("")
        return Status.asked(self.git, folder, options, named)

    def _note(self, path: str, status: Status, is_known: bool) -> None:
        """A file that is already gone has nothing to lose."""
        root = status.root
        if not paths.is_byproduct(path) and os.path.lexists(os.path.join(root, path)):
            risk = AtRisk(root, path, status.in_head.get(path, ""), path not in status.states)
            risk.is_known = is_known
            risk.is_resized = path in status.resized
            self.at_risk.append(risk)


def _with_what_is_behind(named: list[str]) -> list[str]:
    return named + [paths.on_disk(path) for path in named if os.path.islink(path)]


MOST_COMMITS = 20
MOST_BRANCHES = 30
REFLOG_REACH = 100
AGENTS = ("claude", "codex", "gemini", "opencode", "copilot")  # as a commit's co-author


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
        before = list(self.loss.commits)
        self._delete([name for name in self._refs_in("refs/heads") if name != current])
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
            refspecs = self._refs_in(
                f"refs/remotes/{remote}" if "--mirror" in command.args else "refs/heads"
            )
        for refspec in refspecs[:MOST_BRANCHES] or [current]:
            named = refspec.lstrip("+").replace("HEAD", current)
            self._push_one(remote, named, len(refspecs) <= 1, earlier.amended)

    def _push_one(self, remote: str, refspec: str, is_the_only_one: bool, is_amended: bool) -> None:
        source, _, target = refspec.partition(":")
        there = f"refs/remotes/{remote}/{(target or source).removeprefix('refs/heads/')}"
        if not source.startswith("-") and self._exists(there):
            words = ("reflog", "show", f"-{REFLOG_REACH}", "--format=%H", source, "--")
            seen = (self.git.ask(self.folder, *words) or "").split()
            self._note("--ignore-missing", there, "--not", source or "--branches", *seen)
            if source:
                self._note_rewritten(there, f"{source}^@" if is_amended else source)
        elif is_the_only_one:
            self.loss.judged = False

    def _note_rewritten(self, there: str, kept: str) -> None:
        """The guard takes out those that the agent made in this session."""
        form = "--format=%H %(trailers:key=Co-authored-by,separator=%x2C)%x09%s"
        listed = self.git.ask(
            self.folder, "log", f"-{MOST_COMMITS}", form, there, "--not", kept, "--"
        )
        for line in (listed or "").splitlines():
            about, _, subject = line.partition("\t")
            if not contains_any(about.lower(), AGENTS):
                self.loss.rewritten[about.partition(" ")[0]] = excerpt(subject, 60)

    def _refs_in(self, place: str) -> list[str]:
        names = f"--format=%(refname:lstrip={place.count('/') + 1})"
        return (self._ask("for-each-ref", names, place) or "").split()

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


def _among(listed: list[str], named: list[str]) -> list[str]:
    wanted = {*named, *(f"{path}/" for path in named)}
    return [path for path in listed if "." in wanted or paths.is_among(path, wanted)]
