"""Which call or background job of the agent's may have made a change, and whether it is proven."""

from __future__ import annotations

import os
import time

from selfsense.base import files
from selfsense.base.lists import contains_any, merge
from selfsense.base.record import Record
from selfsense.base.system import native
from selfsense.parse.call import FREEDOM, Call, Edit
from selfsense.parse.paths import file_name, language_of
from selfsense.workspace import paths
from selfsense.workspace.contents import changed_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.parse.shell import Command
    from selfsense.workspace.view import Clues, View
    from selfsense.workspace.worktree import Difference, Worktree


EDITING_TOOLS = ("write", "edit", "create", "move", "rename", "delete", "replace")
RUNNING_TOOLS = ("exec", "run")
EARLIER_COMMAND = "an earlier command"
MANY_NEW = 4  # files in one folder; nobody saves so many during one call
MANY_CHANGED = 200


class Cause(Record):
    call: Call = Call()
    method: str = ""  # the kind of edit that the call names the file for, if it does
    text: str = ""  # that a tool for editing was told to write there
    is_a_report: bool = False  # a check was told to print there
    is_shared: bool = False  # somebody else has changed the file too
    is_proven: bool = True  # otherwise the call was only running at the time
    may_destroy: bool = True  # it could have taken work away
    is_aimed: bool = True  # if it has taken work away, that is proven


class Causes:
    """The calls that one look follows."""

    def __init__(self, calls: list[Call], began: float, project: str, folder: str) -> None:
        """They began at that time, and their commands in that folder."""
        self.calls = calls
        self.began = began
        self.project = project
        self.folder = folder
        self.is_in_a_turn = True  # the changes came while the agent was at work
        self.earlier = Call(kind="shell", label=EARLIER_COMMAND, writes="anything")
        self.loss_id = files.digest(f"{time.time()} {os.getpid()}")[:7]
        self.named: dict[str, Cause] = {}
        self.deleted: set[str] = set()
        self._clues: dict[int, Clues] = {}
        for call in calls:
            for edit in [] if call.kind == "edit" and call.failed else call.edits:
                self._note_edit(call, edit)
            if call.command:
                self._note_overwritten(call)

    def _note_edit(self, call: Call, edit: Edit) -> None:
        if edit.kind == "delete" and (path := self.absolute(call, edit.path, False)) in self.named:
            self.deleted.add(path)
        for cause in self._causes_for(call, edit.path, edit.kind != "delete"):
            cause.method = "write" if cause.method == "write" else edit.kind
            cause.is_a_report = False
            cause.text += edit.added if call.kind == "edit" else ""

    def _note_overwritten(self, call: Call) -> None:
        from selfsense.parse.effects import destinations, overwritten

        for command in commands_of(call):
            whole = overwritten(command)
            for path in destinations(command):
                for cause in self._causes_for(call, path, follows_link=True):
                    cause.is_a_report |= bool(call.runs) and not cause.method
                    cause.method = "write" if path in whole else cause.method or "change"

    def _causes_for(self, call: Call, path: str, follows_link: bool) -> list[Cause]:
        """A program may write through a link, or put a file in its place."""
        meant = {self.absolute(call, path, False), self.absolute(call, path, follows_link)}
        causes = [self.named.setdefault(each, Cause()) for each in meant]
        for cause in causes:
            cause.call = call
        return causes

    def absolute(self, call: Call, path: str, follows_link: bool = True) -> str:
        if call.kind != "shell" or self.folder == self.project:
            full = os.path.join(self.project, os.path.expanduser(native(path)))
        else:
            from selfsense.workspace.checkouts import Whereabouts

            full = Whereabouts(call, self.folder, self.project).absolute(path)
        return paths.on_disk(full.replace("\0", ""), follows_link)

    def only_edits(self) -> bool:
        """They name all that they have changed, unless a file has a second name."""
        are_edits = bool(self.calls) and all(call.kind == "edit" for call in self.calls)
        return are_edits and not any(map(_has_other_names, self.named))

    def are_pressing(self) -> bool:
        return bool(self.named) or any(call.hazards or call.commits for call in self.calls)

    def named_in(self, root: str) -> list[str]:
        inside = [path for path in self.named if path != root and paths.is_within(path, root)]
        own = [path for path in inside if paths.worktree_of(os.path.dirname(path)) == root]
        return [paths.relative(path, root) for path in own]

    def clues_of(self, call: Call) -> Clues:
        from selfsense.workspace import clues

        if id(call) not in self._clues:
            self._clues[id(call)] = clues.of_call(call, lambda path: self.absolute(call, path))
        return self._clues[id(call)]

    def of_each(self, changes: list[Difference], tree: Worktree) -> list[Cause | None]:
        """None for a change that no call can have made."""
        named = [self._that_names(tree.absolute(change.path)) for change in changes]
        others = [change for change, cause in zip(changes, named) if cause is None]
        if not others:
            return named
        suspects = _Suspects(self, tree, others)
        return [cause or suspects.cause_of(change) for change, cause in zip(changes, named)]

    def _that_names(self, path: str) -> Cause | None:
        if path in self.named or not _has_other_names(path):
            return self.named.get(path)
        linked = [each for each in self.named if os.path.exists(each)]
        return next((self.named[each] for each in linked if os.path.samefile(each, path)), None)

    def destinations(self) -> list[str]:
        """Where the commands say that they have put something, which may be out of git's sight."""
        return [path for path, cause in self.named.items() if cause.method != "delete"]


class _Suspects:
    """Weighs the calls of one look, for the changes that none of them names."""

    def __init__(self, causes: Causes, tree: Worktree, changes: list[Difference]) -> None:
        self.causes = causes
        self.tree = tree
        self.changes = changes
        self.new_in: dict[str, int] = {}  # how many files have appeared in each top folder
        for change in changes:
            folder = paths.top_folder(change.path)
            is_new = not change.before.id and change.at >= causes.began
            self.new_in[folder] = self.new_in.get(folder, 0) + is_new
        self.is_folder_new: dict[str, bool] = {}  # by folder, since each is listed to find out
        self.has_fetched = False

    def cause_of(self, change: Difference) -> Cause | None:
        causes, view = self.causes, self.tree.view
        running = causes.calls if change.at >= causes.began else []
        # The likeliest is the one that writes most freely.
        able = sorted(
            (call for call in reversed(running) if _could(call, change)),
            key=lambda call: -FREEDOM.index(call.writes),
        )
        found = [self._by_call(call, change) for call in able]
        if any(start <= change.at <= end for start, end in view.owed):
            found.append(self._by_clues(causes.earlier, view.owed_clues, change))
        return max(found, key=lambda each: (each.is_proven, each.is_aimed), default=None)

    def _by_call(self, call: Call, change: Difference) -> Cause:
        if call.kind != "other":
            return self._by_clues(call, self.causes.clues_of(call), change)
        is_proven = _is_a_tool_for(EDITING_TOOLS, call) or file_name(change.path) in call.label
        return Cause(call=call, is_proven=is_proven, is_aimed=is_proven)

    def _by_clues(self, call: Call, found: Clues, change: Difference) -> Cause:
        from selfsense.workspace import clues

        is_aimed = clues.show_a_removal(found, change) or (self.tree.is_gone and found.is_free)
        is_proven = is_aimed
        if change.after.id and not (change.is_clean and is_aimed):
            is_proven = (
                clues.show_by_name(found, change, self._is_one_of_many(change))
                or clues.show_by_folder(found, change, self._is_in_a_new_folder(change))
                or self._is_shown_by_content(found, change)
            )
        cause = Cause(call=call, is_proven=is_proven, is_aimed=is_aimed)
        return cause.replace(may_destroy=found.may_destroy or is_aimed)

    def _is_one_of_many(self, change: Difference) -> bool:
        if change.before.id:
            return len(self.changes) > MANY_CHANGED
        return self.new_in[paths.top_folder(change.path)] >= MANY_NEW

    def _is_in_a_new_folder(self, change: Difference) -> bool:
        folder = os.path.dirname(self.tree.absolute(change.path))
        if folder not in self.is_folder_new:
            times = map(changed_at, files.listing(folder))
            self.is_folder_new[folder] = all(each >= self.causes.began for each in times)
        return self.is_folder_new[folder]

    def _is_shown_by_content(self, found: Clues, change: Difference) -> bool:
        from selfsense.workspace import clues

        if not self.has_fetched:
            self.has_fetched = True
            self.tree.fetch([each.before.id for each in self.changes[:MANY_CHANGED]])
        before, after = self.tree.content(change.before.id), self.tree.content_now(change.path)
        if after is None:
            return found.is_free and not change.before.id  # too large to have been typed
        return before is not None and clues.show_by_content(found, before, after)


def commands_of(call: Call) -> list[Command]:
    if not call.command:
        return []
    from selfsense.parse.shell import commands

    return commands(call.command)


def _could(call: Call, change: Difference) -> bool:
    if call.kind == "other":
        is_able = _is_a_tool_for((*EDITING_TOOLS, *RUNNING_TOOLS), call)
        return is_able or file_name(change.path) in call.label
    if call.writes == "byproducts" and change.before.id and change.after.id and not change.is_clean:
        return not language_of(change.path)  # tests do not edit source code
    return call.kind in ("shell", "wait")


def _is_a_tool_for(verbs: tuple[str, ...], call: Call) -> bool:
    return contains_any(call.label.partition(" ")[0].lower(), verbs)


def _has_other_names(path: str) -> bool:
    return os.path.isfile(path) and os.stat(path).st_nlink > 1


# The commands that the agent has left running, which go on changing files between its calls.

SECONDS_AT_WORK = 3600  # not every host says when one has ended
SECONDS_STARTING = 300  # in which it is a suspect for what it does not name


def note_jobs_started(tree: Worktree, causes: Causes) -> None:
    for call in causes.calls:
        if not call.is_left_running:
            continue
        from selfsense.workspace import clues

        view = tree.view
        found = causes.clues_of(call)
        view.job_clues = clues.merged(view.job_clues, found) if are_jobs_at_work(view) else found
        printed = [each.locate(path) for each in commands_of(call) for path in each.writes]
        outputs = [paths.relative(causes.absolute(call, path), tree.root) for path in printed]
        view.job_outputs = merge(view.job_outputs, outputs, 40)


def are_jobs_at_work(view: View) -> bool:
    return time.time() - view.job_clues.at < SECONDS_AT_WORK


def jobs_have_written(view: View, change: Difference) -> bool:
    """It is a log, or a new file that one of them is known to write."""
    if change.before.theirs or not (change.is_untracked or change.is_ignored):
        return False
    if change.path in view.job_outputs or change.path.endswith(paths.LOG_ENDINGS):
        return True
    if not are_jobs_at_work(view) or (change.before.id and not change.before.is_generated):
        return False
    from selfsense.workspace import clues

    found = view.job_clues
    is_named = clues.show_by_name(found, change, False) or clues.show_by_folder(
        found, change, False
    )
    return is_named and not language_of(change.path)


def jobs_may_have_written(view: View, change: Difference) -> bool:
    if change.before.id or not _is_starting(view):
        return False
    from selfsense.workspace import clues

    return not clues.is_usually_typed(change.path)


def jobs_may_have_removed(view: View, change: Difference, is_in_a_turn: bool) -> bool:
    if not are_jobs_at_work(view):
        return False
    from selfsense.workspace import clues

    is_suspect = is_in_a_turn and view.job_clues.may_destroy and _is_starting(view)
    return is_suspect or clues.show_a_removal(view.job_clues, change)


def _is_starting(view: View) -> bool:
    return time.time() - view.job_clues.at < SECONDS_STARTING
