"""A session's looks at its worktrees: when it starts, at each prompt, and after calls."""

from __future__ import annotations

import os
import time

from selfsense.base import env_files
from selfsense.base.files import Lock
from selfsense.base.lists import appended
from selfsense.base.processes import NoAnswer
from selfsense.base.repository import git_folder
from selfsense.base.system import DAY
from selfsense.ledger.events import Delegated, Event, Look, LostFile
from selfsense.parse.call import Call
from selfsense.workspace import look, paths
from selfsense.workspace.causes import Causes, are_jobs_at_work, note_jobs_started
from selfsense.workspace.contents import Version, stamp_of, status_of
from selfsense.workspace.restore_points import move_in
from selfsense.workspace.status import hidden_from_status
from selfsense.workspace.view import Clues, ViewFile, lock_for
from selfsense.workspace.worktree import Worktree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable


MOST_WORKTREES = 6
MOST_SPANS = 100
ANOTHER_TREE = "other"
RENEWAL_SECONDS = DAY
CANNOT_LOOK = "git cannot read {} ({}), so its changes are not seen and not saved."
NOT_SAVING = "restore points are no longer being saved for {}: {}. The earlier ones are whole."
NO_ROOM = (
    "the restore points of {} have no room for its largest files. The small ones are saved, and "
    "you are asked before a call deletes one that is not."
)


class Watch:
    def __init__(self, views: str, session: str, project: str, keeps_copies: bool) -> None:
        """`views` is the folder for what sessions have seen."""
        self.views = views
        self.session = session
        self.project = paths.on_disk(project)
        self.keeps_copies = keeps_copies
        self.is_trial = False  # nothing is written
        self.notes_losses = False  # but for those, in the journal
        self.roots: list[str] = []
        self.made: Iterable[str] = ()  # the files that the ledger has the agent change
        self.is_given_up: Callable[[LostFile], bool] = lambda _: False  # they asked for that loss
        self.last_look = 0.0  # by this very agent; the views are shared with the others
        self.trees: dict[str, str] = {}  # what stands for all the files of each, at the last look
        self.branches: dict[str, str] = {}  # likewise
        self.problems: list[str] = []
        self.env_files: list[str] = []  # that git ignores; their values are masked
        self.owes_a_look = False

    def cover(self, places: Iterable[str], keeps_all: bool = False) -> list[str]:
        """Take in the worktrees of these places. Returns those that are new.

        With `keeps_all`, none makes way: the next look must see what a call has done to each.
        """
        found = dict.fromkeys(filter(None, map(paths.worktree_of, places)))
        new = [root for root in found if root not in self.roots]
        self.roots = self.roots + (new if keeps_all else new[:MOST_WORKTREES])
        return [root for root in new if root in self.roots]

    def _let_go(self) -> None:
        """Of worktrees that have gone, now that a look has seen it, and of the oldest of many."""
        kept = [root for root in self.roots if paths.worktree_of(root) == root]
        self.roots = kept[:1] + kept[1:][-MOST_WORKTREES:]

    def at_rest(self, roots: list[str], is_new_turn: bool) -> list[Event]:
        """No call has run since the last look, but for those to which one is owed."""
        causes = Causes([], time.time(), self.project, self.project)
        causes.is_in_a_turn = not is_new_turn
        return self._each(roots, causes, lambda tree: self._at_rest(tree, causes, is_new_turn))

    def after(self, calls: list[Call], began: float | None, folder: str) -> list[Event]:
        """The calls get their real edits, and their runs the tree that they ran on."""
        causes = Causes(calls, began or 0.0, self.project, folder)
        self.cover(causes.named)
        return self._each(self.roots, causes, lambda tree: self._after(tree, causes, began))

    def _each(
        self, roots: list[str], causes: Causes, take: Callable[[Worktree], Look | None]
    ) -> list[Event]:
        merged = Look()
        for found in filter(None, [self.within(root, take) for root in roots]):
            merged.edits += found.edits
            merged.lost += found.lost
            merged.back += found.back
        self._let_go()
        events: list[Event] = [merged] if merged.edits or merged.lost or merged.back else []
        return [*events, Delegated(calls=[causes.earlier])] if causes.earlier.edits else events

    def within(self, root: str, take: Callable[[Worktree], Look | None]) -> Look | None:
        """Under the lock that the session shares with its subagents."""
        try:
            with Lock(lock_for(self.views, root, self.session)) as is_taken:
                if is_taken is not False:
                    return self._take(root, take)
        except OSError as error:
            self.problems.append(NOT_SAVING.format(root, error.strerror))
        self.owes_a_look = True
        return None

    def _take(self, root: str, take: Callable[[Worktree], Look | None]) -> Look | None:
        tree = Worktree(ViewFile(self.views, root, self.session), self.keeps_copies)
        try:
            found = take(tree)
        except NoAnswer as cause:
            self._give_up(root, str(cause))
            return None
        if tree.is_gone:  # one that is made there later begins with a look of its own
            tree.view.has_baseline = False
        if not self.is_trial:
            tree.finish()
        elif self.notes_losses:
            tree.points.record(tree.entries, tree.view.head)
        self._note(tree)
        return found

    def _give_up(self, root: str, cause: str) -> None:
        """The view stays as it was, so the next look finds the same changes."""
        stored = ViewFile(self.views, root, self.session)
        stored.view.pace = ONCE_A_TURN
        stored.save()
        self.problems.append(CANNOT_LOOK.format(root, cause))

    def _note(self, tree: Worktree) -> None:
        view = tree.view
        self.branches[tree.root] = tree.branch
        self.owes_a_look |= bool(view.owed) or are_jobs_at_work(view)
        self.trees[tree.root] = (
            f"{view.tree:x}" if view.has_baseline and not tree.stored.is_new else ""
        )
        ignored = list(filter(env_files.is_one, view.ignored))[: env_files.MOST_FILES]
        # A value is still a secret once its file has been replaced, so the copies count too.
        saved = [tree.fresh[path].id for path in ignored if path in tree.fresh]
        self.env_files += [*map(tree.points.path_of, saved), *map(tree.absolute, ignored)]
        if view.trouble and self.keeps_copies:
            self.problems.append(NOT_SAVING.format(tree.root, view.trouble))
        elif view.is_full and self.keeps_copies:
            self.problems.append(NO_ROOM.format(tree.root))

    def _at_rest(self, tree: Worktree, causes: Causes, is_new_turn: bool) -> Look | None:
        view = tree.view
        is_old = time.time() - view.renewed_at > RENEWAL_SECONDS
        if self.keeps_copies and not tree.is_gone:
            _find_earlier_copies(tree)
        has_gone = view.saved_bytes and not os.path.isdir(tree.points.contents)
        if is_new_turn and self.keeps_copies and (is_old or has_gone):
            tree.renew()
        _note_hidden(tree)
        had = set(view.ignored)
        found = self._whole(tree, causes)
        if is_new_turn:
            view.committed = {}
            view.delivered = _own_versions(tree)
            theirs = [
                path for path in view.ignored if path not in had or path in view.ignored_before
            ]
            view.ignored_before = theirs
        return found

    def _after(self, tree: Worktree, causes: Causes, began: float | None) -> Look | None:
        view = tree.view
        causes.began = began or max([view.looked_at, *(end for _, end in view.spans[-1:])])
        span = [causes.began, time.time()]
        view.spans = appended(view.spans, span, MOST_SPANS)
        note_jobs_started(tree, causes)
        if causes.only_edits() and view.has_baseline and not tree.is_gone:
            named = causes.named_in(tree.root)
            is_possible = named and view.pace != ONCE_A_TURN
            return self._compare(tree, causes, named) if is_possible else None
        return self._after_commands(tree, causes, span)

    def _after_commands(self, tree: Worktree, causes: Causes, span: list[float]) -> Look | None:
        view = tree.view
        runs = [run for call in causes.calls for run in call.runs]
        if not is_look_due(tree.stored, causes.are_pressing()) and not tree.is_gone:
            _note_owed(tree, causes)
            view.owed = appended(view.owed, span, MOST_SPANS)
            view.last_run = span[1] if runs else view.last_run
            return None
        found = self._whole(tree, causes)
        if tree.root == paths.worktree_of(self.project) == paths.worktree_of(causes.folder):
            _note_tree(causes.calls, view.tree)
        return found

    def _whole(self, tree: Worktree, causes: Causes) -> Look | None:
        view = tree.view
        moment = time.time()
        found = None
        if view.has_baseline or tree.is_gone:
            found = self._compare(tree, causes)
        else:
            look.take_baseline(tree, self._made_in(tree, causes))
        view.looked_at = moment
        view.owed, view.owed_clues = [], Clues()
        view.size = len(tree.stored.files) + len(tree.fresh.keys() - tree.stored.files.keys())
        view.pace = pace_for(tree.root, view.size, tree.git.seconds_used)
        return found

    def _compare(self, tree: Worktree, causes: Causes, only: list[str] | None = None) -> Look:
        return look.Comparison(tree, causes, self.is_given_up, only).conclude(self.last_look)

    def _made_in(self, tree: Worktree, causes: Causes) -> set[str]:
        """Only in a worktree that the agent has just made or entered."""
        if not causes.calls or not tree.stored.is_new:
            return set()
        made = [*causes.named, *(os.path.join(self.project, path) for path in self.made)]
        return {paths.relative(path, tree.root) for path in made}


def _own_versions(tree: Worktree) -> dict[str, str]:
    """Of the latest files that the agent has changed, and that are not committed."""
    if not tree.view.originals:
        return {}
    known = tree.stored.files | {path: each.packed() for path, each in tree.fresh.items()}
    return {path: known[path] for path in list(tree.view.originals)[-100:] if path in known}


def _find_earlier_copies(tree: Worktree) -> None:
    """Under the name that the repository had before, or where release 0.3.0 kept them."""
    try:
        if not tree.view.has_baseline:
            tree.points.follow_a_rename(tree.git)
        move_in(tree.root)
    except OSError as error:
        tree.saver.fail(error)


def _note_hidden(tree: Worktree) -> None:
    stamp = stamp_of(index_of(tree.root))
    if stamp != tree.view.index and not tree.is_gone:
        tree.view.hidden = hidden_from_status(tree.git, tree.root)
        tree.view.index = stamp


def _note_owed(tree: Worktree, causes: Causes) -> None:
    """By the time of the look, the calls themselves are no longer known."""
    for call in causes.calls:
        if call.command and call.writes != "byproducts":
            from selfsense.workspace import clues

            tree.view.owed_clues = clues.merged(tree.view.owed_clues, causes.clues_of(call))


def _note_tree(calls: list[Call], tree: int) -> None:
    """A run that an edit may have followed ran on some other tree."""
    is_edited_since = False
    for call in reversed(calls):
        for run in call.runs:
            is_elsewhere = bool(run.checkout) or run.folder.startswith("$")
            is_other = is_edited_since or is_elsewhere or (run.is_followed and bool(call.edits))
            run.tree = ANOTHER_TREE if is_other else f"{tree:x}"
        is_edited_since |= bool(call.edits)


# How often a worktree is looked at. Where a look is slow, it is taken less often.

ONCE_A_TURN = 0
SLOW_SECONDS = 1.5  # for git alone
# A look at so many files costs about as much as the rest of a hook.
FILES_FOR_EACH_CALL = 8000
INDEX_BYTES_PER_FILE = 90
COST_OF_A_CHANGED_FILE = 4  # against one that git finds unchanged
MOST_GLANCED_AT = 300


def pace_for(root: str, changed_files: int, git_seconds: float) -> int:
    """After how many calls it is worth looking again."""
    if git_seconds > SLOW_SECONDS:
        return ONCE_A_TURN
    index = index_of(root)
    tracked = index.st_size // INDEX_BYTES_PER_FILE if index else 0
    return 1 + (tracked + COST_OF_A_CHANGED_FILE * changed_files) // FILES_FOR_EACH_CALL


def index_of(root: str) -> os.stat_result | None:
    """Its size and time only say when git is worth asking."""
    return status_of(os.path.join(git_folder(root), "index"))


def is_look_due(stored: ViewFile, is_pressing: bool) -> bool:
    view = stored.view
    if view.pace == ONCE_A_TURN:
        return False
    return is_pressing or len(view.owed) + 1 >= view.pace or _has_their_work_changed(stored)


def _has_their_work_changed(stored: ViewFile) -> bool:
    """That needs no git, so a loss is told at once in a large repository too."""
    if stored.view.size > MOST_GLANCED_AT:
        return False
    for path, packed in stored.files.items():
        version = Version.unpacked(packed)
        on_disk = status_of(os.path.join(stored.root, path))
        if version.theirs and version.stamp != stamp_of(on_disk):
            return True
    return False


def pace_in_words(pace: int) -> str:
    return "when a turn begins and ends" if pace == ONCE_A_TURN else f"after one command in {pace}"
