"""One look at one worktree: whose each change is, what the ledger is told, and what is lost."""

from __future__ import annotations

from zlib import crc32

from selfsense.base.lists import appended, drop_oldest
from selfsense.base.secrets.masking import mask
from selfsense.model.events import Look
from selfsense.readers.code.kinds import language_of
from selfsense.workspace import history, paths
from selfsense.workspace import version as versions
from selfsense.workspace.restore_points import Entry
from selfsense.workspace.version import Version
from selfsense.workspace.worktree import MOST_REMEMBERED, Difference

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.call import Call
    from selfsense.model.edit import Edit
    from selfsense.model.loss import LostFile
    from selfsense.workspace.causes import Cause, Causes
    from selfsense.workspace.worktree import Worktree

    Explained = tuple[Difference, Cause | None]

MOST_EDITS = 1000
MOST_READ = 200  # of those, the ones whose text is compared
MOST_OUTSIDE_EDITS = 40
FEW_LINES = 5


def take_baseline(tree: Worktree, made: set[str]) -> None:
    """All that differs is the person's, but for the files that the agent is known to have made."""
    for change in tree.differences():
        if change.before.stamp:  # a look at that file alone has settled it
            change.after.take_owner_of(change.before)
        elif change.path not in made:
            _give_to_person(change)
    view = tree.view
    view.has_baseline = True
    view.ignored_before = view.ignored
    view.stashes = history.stamp_of_stashes(tree.root)


class Comparison:
    def __init__(self, tree: Worktree, causes: Causes, only: list[str] | None = None) -> None:
        """Raises NoAnswer."""
        self.tree = tree
        self.view = tree.view
        self.causes = causes
        self.is_whole = only is None
        self.found = tree.differences(only)
        self.has_stashed = self.is_whole and self._note_stashes()
        self.event = Look()

    def conclude(self) -> Look:
        """The calls get their real edits, in place of those that their words suggest."""
        explained = self._explained()
        for change, cause in explained:
            self._settle_owner(change, cause)
            if self.view.lost.get(change.path) == change.after.id:
                self._note_return(change)
            if not self._is_left_by_a_check(change, cause):
                self.view.tree ^= _mark(change.path, change.before) ^ _mark(
                    change.path, change.after
                )
        self._find_losses(explained)
        self._hand_out_edits(explained)
        return self.event

    def _note_return(self, change: Difference) -> None:
        del self.view.lost[change.path]
        _give_to_person(change)
        self.event.back.append(mask(self._name(change.path)))

    def _is_left_by_a_check(self, change: Difference, cause: Cause | None) -> bool:
        """A report, or the empty file made for our own output, is no part of the tree."""
        known = self.view.byproducts
        is_new = change.is_untracked and not change.before.id
        is_by_a_check = cause is not None and not cause.method and bool(cause.call.runs)
        if (
            is_new
            and not language_of(change.path)
            and (is_by_a_check or self.tree.content_now(change.path) == b"")
        ):
            self.view.byproducts = appended(known, change.path, MOST_REMEMBERED)
        return change.path in self.view.byproducts

    def _note_stashes(self) -> bool:
        before, self.view.stashes = self.view.stashes, history.stamp_of_stashes(self.tree.root)
        return before != self.view.stashes

    def _explained(self) -> list[Explained]:
        tree, causes = self.tree, self.causes
        pairs = [(c, causes.of(c, tree.absolute(c.path), self.view.owed)) for c in self.found]
        unnamed = any(cause and not cause.method for _, cause in pairs)
        others = tree.stored.others_since(causes.began) if unnamed else []
        return [
            (change, None if _is_another_sessions(change, cause, others) else cause)
            for change, cause in pairs
        ]

    def _settle_owner(self, change: Difference, cause: Cause | None) -> None:
        before, after = change.before, change.after
        if not after.id or change.is_clean:
            if self.has_stashed and not before.theirs and before.stamp:
                self.view.stashed[change.path] = before.packed()  # the agent's own, to come back
                drop_oldest(self.view.stashed, MOST_REMEMBERED)
            return
        if returning := self._returning(change, cause):
            after.take_owner_of(Version.unpacked(returning))
        elif cause is None or self._is_from_their_stash(cause) or self._has_more(change, cause):
            _give_to_person(change)
        else:
            after.take_owner_of(before)

    def _returning(self, change: Difference, cause: Cause | None) -> str | None:
        """The version that went into a stash, a commit or another file, if it is now back."""
        for away in (self.view.stashed, self.view.committed):
            packed = away.get(change.path, "")
            is_by_git = cause is not None and cause.call.moves_tree
            if packed and (is_by_git or Version.unpacked(packed).id == change.after.id):
                return away.pop(change.path)
        moved = self.view.moved.get(change.path)
        is_back = moved and Version.unpacked(moved).id == change.after.id
        return self.view.moved.pop(change.path) if is_back else None

    def _is_from_their_stash(self, cause: Cause) -> bool:
        return cause.call.stashes < 0 and not cause.method

    def _has_more(self, change: Difference, cause: Cause) -> bool:
        """The file has new words that the tool did not write, so somebody else has been at it."""
        if cause.call.kind != "edit" or cause.method != "change" or not change.before.id:
            return False
        from selfsense.workspace import lines

        self.tree.fetch([change.before.id])
        before, after = self.tree.content(change.before.id), self.tree.content_now(change.path)
        if before is None or after is None or change.path.endswith(".ipynb"):
            return False
        written = lines.words_of(cause.text.encode("utf-8", "replace"))
        now = lines.words_of(after)
        new = now - lines.words_of(before) - written if written <= now else set()
        # An edit may begin or end in the middle of a word.
        cause.is_shared = any(not any(part in word for part in written) for word in new)
        return cause.is_shared

    def _find_losses(self, explained: list[Explained]) -> None:
        at_risk = [pair for pair in explained if pair[0].before.theirs and pair[0].before.id]
        at_risk += self._dropped_from_git()
        if not at_risk:
            return
        from selfsense.workspace.lost import Judge

        judge = Judge(self.tree, self.found, self.causes.destinations())
        for change, cause in at_risk:
            lost = judge.loss_in(change, cause.method if cause else "")
            if lost is None:
                continue
            before = change.before
            if change.after.theirs == before.theirs:
                change.after.take_owner_of(Version())
            entry = Entry(path=change.path, id=before.id, mode=before.mode, is_theirs=True)
            self.tree.losses.append(entry.replace(lost=lost.how, by_agent=cause is not None))
            if cause and not _is_ordinary_work(lost, cause):
                lost.path = self._name(change.path)
                lost.call = cause.call.identity
                self.event.lost.append(lost)
                self.view.lost[change.path] = before.id
                drop_oldest(self.view.lost, MOST_EDITS)

    def _dropped_from_git(self) -> list[Explained]:
        """Work of theirs that went into a stash or a commit, which may have gone since."""
        from selfsense.workspace.causes import Cause

        calls = self.causes.calls
        if not self.is_whole or not (self.has_stashed or any(call.hazards for call in calls)):
            return []
        if self._is_popped_elsewhere():
            self.view.stashed = {}
        dropped: list[Explained] = []
        for away in (self.view.committed, self.view.stashed):
            for path, packed in list(away.items()):
                before = Version.unpacked(packed)
                after = self.tree.peek(path, versions.status_of(self.tree.absolute(path)))
                if before.theirs and after.id != before.id:
                    del away[path]
                    change = Difference(path=path, before=before, after=after, is_clean=True)
                    dropped.append((change, Cause(call=calls[-1]) if calls else None))
        return dropped

    def _is_popped_elsewhere(self) -> bool:
        """Worktrees share their stashes, which is how work is moved from one to another."""
        from selfsense.readers.shell.command import commands

        return any(
            paths.worktree_of(self.causes.absolute(call, each.works_in() or ".")) != self.tree.root
            for call in self.causes.calls
            for each in commands(call.command)
            if each.program == "git" and each.operands[:2] == ["stash", "pop"] and not call.failed
        )

    def _hand_out_edits(self, explained: list[Explained]) -> None:
        changed = {self.tree.absolute(change.path): cause for change, cause in explained}
        for call in self.causes.calls:
            call.edits = [edit for edit in call.edits if self._stands(call, edit, changed)]
        made = [(change, cause) for change, cause in explained if cause and _is_own(change, cause)]
        self.tree.fetch([change.before.id for change, _ in made[:MOST_READ] if change.after.id])
        for position, (change, cause) in enumerate(made[:MOST_EDITS]):
            cause.call.edits.append(self._edit(change, cause, is_read=position < MOST_READ))
        own = {change.path for change, _ in made}
        self._note_outside([change for change, _ in explained if change.path not in own])

    def _stands(self, call: Call, edit: Edit, changed: dict[str, Cause | None]) -> bool:
        """What a call's words say is kept only where git has nothing better."""
        path = self.causes.absolute(call, edit.path)
        if edit.is_real or "$" in path or paths.worktree_of(path) != self.tree.root:
            return True
        if path in changed:
            cause = changed[path]
            return cause is None or cause.is_shared
        inside = paths.relative(path, self.tree.root)
        return call.kind == "edit" or paths.is_among(f"{inside}/", self._ignored())

    def _ignored(self) -> set[str]:
        return {f"{path.rstrip('/')}/" for path in self.view.ignored}

    def _edit(self, change: Difference, cause: Cause, is_read: bool) -> Edit:
        from selfsense.workspace.real_edits import edit_of

        texts = None
        if is_read:
            before = self.tree.content(change.before.id)
            after = self.tree.content_now(change.path)
            texts = None if before is None or after is None else (before, after)
        edit = edit_of(change, self._name(change.path), texts)
        if texts is None and is_read and cause.text:
            edit.added = cause.text
        # Nobody has read what a script or a formatter did, so it is never taken on trust.
        edit.is_named = bool(cause.method)
        edit.cosmetic &= edit.is_named
        edit.is_generated = cause.call.writes != "anything" and not edit.is_named
        cause.call.changes |= bool(language_of(edit.path))
        originals = self.view.originals
        if originals.setdefault(change.path, change.before.id) == change.after.id:
            edit.kind = "restore"
        drop_oldest(originals, MOST_EDITS)
        edit.cosmetic |= self._was_run_since(change)
        return edit

    def _note_outside(self, changes: list[Difference]) -> None:
        to_code = [
            c for c in changes if language_of(self._name(c.path)) and not self._was_run_since(c)
        ]
        if not to_code:
            return
        from selfsense.workspace.real_edits import edit_of

        for change in to_code[:MOST_OUTSIDE_EDITS]:
            self.event.edits.append(edit_of(change, self._name(change.path), None))

    def _was_run_since(self, change: Difference) -> bool:
        """Where looks are rare, a check may have run on the change before it was seen."""
        return bool(self.view.owed) and change.at <= self.view.last_run

    def _name(self, path: str) -> str:
        return paths.relative(self.tree.absolute(path), self.causes.project)


def _is_ordinary_work(lost: LostFile, cause: Cause) -> bool:
    """It can still be restored, but is no cause for alarm."""
    if cause.call.writes == "byproducts" and lost.how == "replaced":
        return True  # what a check writes anew each time is its own output
    # To correct a line or two of theirs may bring a file back to what git has.
    is_by_a_fixer = cause.call.writes in ("byproducts", "generated") and not cause.method
    is_aimed = cause.call.kind == "edit" and cause.method == "change"
    return (is_aimed or is_by_a_fixer) and lost.how == "discarded" and lost.lines < FEW_LINES


def _give_to_person(change: Difference) -> None:
    before, after = change.before, change.after
    after.theirs = after.id
    after.base = before.base if before.theirs else before.id


def _is_another_sessions(
    change: Difference, cause: Cause | None, others: list[dict[str, str]]
) -> bool:
    if cause is None or cause.method:
        return False
    seen = [Version.unpacked(files[change.path]) for files in others if change.path in files]
    return any(each.id == change.after.id and each.theirs != each.id for each in seen if each.id)


def _is_own(change: Difference, cause: Cause) -> bool:
    """An edit of the agent's, and not what git has brought in or a test run has left behind."""
    if cause.method:
        return not cause.is_shared
    if cause.call.moves_tree:
        return False
    return not (cause.call.writes == "byproducts" and change.is_untracked)


def _mark(path: str, version: Version) -> int:
    if not version.id:
        return 0
    text = f"{path} {version.id}".encode("utf-8", "replace")
    return crc32(text) << 32 | crc32(text[::-1])
