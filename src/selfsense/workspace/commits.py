"""Asking git what commits hold that they should not, and what the agent's stashes hold."""

from __future__ import annotations

import os

from selfsense.base import env_files, files
from selfsense.base.git import Git
from selfsense.base.masking import mask
from selfsense.base.processes import NoAnswer
from selfsense.ledger.events import Flaw, Reply
from selfsense.parse.paths import NOT_SOURCE, is_test_file
from selfsense.parse.shell import Command, commands
from selfsense.workspace import history, paths
from selfsense.workspace.checkouts import Whereabouts
from selfsense.workspace.contents import LARGEST, Version, algorithm_of, id_of
from selfsense.workspace.guard import stashed_version
from selfsense.workspace.status import UNTRACKED, WITH_UNTRACKED, Status
from selfsense.workspace.view import ViewFile

PATIENCE = 1.5  # seconds
MOST_COMMITS = 30
MOST_FILES = 400  # whose content is read
MOST_FLAWS = 12
MARKERS = (b"\n<<<<<<< ", b"\n=======", b"\n>>>>>>> ")


class Taken:
    """One file, as one commit has it or will."""

    def __init__(self, commit: str, path: str, before: bytes, after: bytes) -> None:
        self.commit, self.path, self.before, self.after = commit, path, before, after


def at_the_end(reply: Reply, views: list[ViewFile]) -> None:
    """Tell the reply what the agent's commits and stashes hold. If git is slow, that is unknown."""
    git = Git(PATIENCE)
    try:
        for stored in views:
            own = stored.view.own_commits
            kept = _listed(git, stored.root, "-200", "HEAD") if own else []
            taken = _in_commits(git, stored.root, [commit for commit in kept if commit in own])
            reply.flaws += _flaws(stored, taken)
            for each in taken:
                reply.committed.setdefault(each.commit[:7], []).append(mask(each.path))
            reply.stashed += _theirs_in_own_stashes(git, stored)
    except NoAnswer:
        return
    reply.is_inspected = True


def before_a_push(where: Whereabouts, views: str, session: str) -> list[Flaw]:
    """In what no remote has yet, and in what the same line is about to commit."""
    in_line = [each for each in commands(where.call.command) if each.program == "git"]
    pushes = [
        each
        for each in in_line
        if each.verb == "push" and not each.has_flag("nd", "--dry-run", "--delete")
    ]
    root = pushes and paths.worktree_of(where.absolute(pushes[0].works_in()))
    if not root:
        return []
    git, stored = Git(PATIENCE), ViewFile(views, root, session)
    source = "".join(pushes[0].operands[2:3]).lstrip("+").partition(":")[0]
    try:
        unpushed = _listed(git, root, source or "HEAD", "--not", "--remotes")
        unpushed = unpushed or _listed(git, root, "HEAD", "--not", "--remotes") * ("$" in source)
        taken = _about_to_be_committed(git, root, in_line[: in_line.index(pushes[0])], where)
        return _flaws(stored, taken + _in_commits(git, root, unpushed))
    except NoAnswer:
        return []


def _listed(git: Git, root: str, *revisions: str) -> list[str]:
    return (git.ask(root, "rev-list", *revisions, "--") or "").split()


def _in_commits(git: Git, root: str, commits: list[str]) -> list[Taken]:
    """The latest first. A merge counts only for the files that it has resolved."""
    changes = [
        (commit, change)
        for commit, held in history.of_commits(git, root, commits[:MOST_COMMITS])
        for change in held
    ][:MOST_FILES]
    wanted = [identity for _, change in changes for identity in (change.before, change.after)]
    contents = history.contents(git, root, filter(None, wanted))
    return [
        Taken(
            commit, change.path, contents.get(change.before, b""), contents.get(change.after, b"")
        )
        for commit, change in changes
    ]


def _about_to_be_committed(
    git: Git, root: str, earlier: list[Command], where: Whereabouts
) -> list[Taken]:
    committing = [each for each in earlier if each.verb == "commit"]
    if not committing:
        return []
    status = Status.asked(git, root, [WITH_UNTRACKED], [])
    added = [
        place for each in earlier if each.verb == "add" for place in _added_by(each, root, where)
    ]
    takes_tracked = any(each.has_flag("a", "--all") for each in committing)
    takes_tracked |= any(each.verb == "add" and each.has_flag("u", "--update") for each in earlier)
    going = [
        path
        for path, state in status.states.items()
        if state[0] not in ".?U"
        or (takes_tracked and state != UNTRACKED)
        or any(paths.is_within(os.path.join(root, path), place) for place in added)
    ][:MOST_FILES]
    in_head = history.contents(git, root, filter(None, map(status.in_head.get, going)))
    return [
        Taken(
            "",
            path,
            in_head.get(status.in_head.get(path, ""), b""),
            files.read(os.path.join(root, path), LARGEST),
        )
        for path in going
    ]


def _added_by(add: Command, root: str, where: Whereabouts) -> list[str]:
    named = [paths.on_disk(where.absolute(add.locate(word))) for word in add.operands[1:]]
    return named or [root] * add.has_flag("A", "--all")


def _flaws(stored: ViewFile, taken: list[Taken]) -> list[Flaw]:
    """A marker or a draft may be taken out by a later commit. A secret stays in the history."""
    view = stored.view
    ignored = filter(env_files.is_one, {*view.ignored, *view.ignored_before}) if taken else ()
    secrets = {
        value.encode("utf-8", "replace"): name
        for path in ignored
        for value, name in env_files.credentials_in(os.path.join(stored.root, path)).items()
    }
    found, seen = [], set()
    for each in taken:
        flaw = Flaw(path=mask(each.path), commit=each.commit[:7])
        leaked = [
            name
            for value, name in secrets.items()
            if value in each.after and value not in each.before
        ]
        found += [flaw.replace(kind="secret", variable=name) for name in leaked[:1]]
        if each.path not in seen and _has_new_markers(each):
            found.append(flaw.replace(kind="conflict"))
        elif each.path not in seen and each.after and _is_swept_in(each, stored):
            found.append(flaw)
        seen.add(each.path)
    return sorted(found, key=lambda flaw: flaw.kind == "theirs")[:MOST_FLAWS]


def _has_new_markers(taken: Taken) -> bool:
    """A test or a manual may show them on purpose, but then in a fence or a string."""
    before, after = (
        all(marker in b"\n" + text for marker in MARKERS) for text in (taken.before, taken.after)
    )
    may_show_them = taken.path.endswith(NOT_SOURCE) or is_test_file(taken.path)
    opening = taken.after.partition(MARKERS[0])[0]
    is_quoted = may_show_them and (
        opening.count(b"```") % 2 or opening.count(b'"""') % 2 or opening.count(b"`") % 2
    )
    return after and not before and not is_quoted


def _is_swept_in(taken: Taken, stored: ViewFile) -> bool:
    """Work of theirs, in a file that the agent has not touched."""
    view = stored.view
    if taken.path in view.originals or (taken.commit and taken.commit not in view.own_commits):
        return False
    packed = (view.committed if taken.commit else stored.files).get(taken.path)
    version = Version.unpacked(packed) if packed else Version()
    return bool(version.theirs) and not version.is_unclear


def _theirs_in_own_stashes(git: Git, stored: ViewFile) -> list[str]:
    """Less what is in its file again, as after `git stash apply`."""
    view, root = stored.view, stored.root
    found = []
    for commit in set(history.stashes(git, root) if view.own_stashes else []) & set(
        view.own_stashes
    ):
        for held in history.of_stash(git, root, commit)[:MOST_FILES]:
            now = files.read(os.path.join(root, held.path), LARGEST)
            is_back = held.after == id_of(now, algorithm_of(held.after))
            if not is_back and stashed_version(view, commit, held).theirs:
                found.append(mask(held.path))
    return found
