"""One look at one worktree: whose each change is, what is lost, and the edits for the ledger."""

from __future__ import annotations

import time
from functools import cached_property
from zlib import crc32

from selfsense.base.lists import appended, drop_oldest, merge, same_at_start
from selfsense.base.masking import mask
from selfsense.base.processes import NoAnswer
from selfsense.ledger.events import Look, LostFile
from selfsense.parse.call import Call, Edit
from selfsense.parse.paths import is_test_file, language_of
from selfsense.workspace import history, paths
from selfsense.workspace.causes import (
    Cause,
    Causes,
    commands_of,
    jobs_have_written,
    jobs_may_have_removed,
    jobs_may_have_written,
)
from selfsense.workspace.contents import Version, words_of
from selfsense.workspace.view import Unclaimed, View, ViewFile
from selfsense.workspace.worktree import MOST_REMEMBERED, Difference, Worktree

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    Explained = tuple[Difference, Cause | None]

MOST_OWN_COMMITS = 60
MOST_SOUGHT = 5  # lost files, and files in which their lines may have turned up


def take_baseline(tree: Worktree, made: set[str]) -> None:
    """All that differs is the person's, but for the files that the agent is known to have made."""
    for change in tree.differences():
        if change.before.mode:  # a look at that file alone has settled it
            change.after.take_owner_of(change.before)
        elif change.path not in made:
            give_to_person(change.before, change.after)
    view = tree.view
    view.has_baseline = True
    view.ignored_before = view.ignored
    view.stashes = " ".join(history.stashes(tree.git, tree.root))


def give_to_person(before: Version, after: Version, is_unclear: bool = False) -> None:
    """What has a filter may only have been touched, unless its size is another."""
    was_surely_theirs = bool(before.theirs) and not before.is_unclear
    after.theirs = after.id
    after.base = before.base if before.theirs else before.id
    may_be_untouched = after.is_filtered and bool(after.base) and not after.is_resized
    after.is_unclear = (is_unclear and not was_surely_theirs) or may_be_untouched


class Comparison:
    def __init__(
        self,
        tree: Worktree,
        causes: Causes,
        is_given_up: Callable[[LostFile], bool],
        only: list[str] | None = None,
    ) -> None:
        """`is_given_up` says whether the person has asked for a loss. Raises NoAnswer."""
        self.tree = tree
        self.view = tree.view
        self.causes = causes
        self.is_given_up = is_given_up
        self.is_whole = only is None and not tree.is_gone
        head = self.view.head
        self.found = tree.differences(only)
        if head != self.view.head and (
            self.view.owed or any(call.command for call in causes.calls)
        ):
            made = history.made_since(tree.git, tree.root, head)
            self.view.own_commits = merge(self.view.own_commits, made, MOST_OWN_COMMITS)
        self.has_stashed = self.is_whole and self._note_stashes()
        self.event = Look()

    def conclude(self, last_look: float) -> Look:
        """The calls get their real edits. `last_look` is the time of this very agent's."""
        for change in self.found:
            self._note_tree(change)
        claimed = self._claimed_late(last_look)
        explained = claimed + self._explained(self.found)
        for change, cause in explained:
            self._settle_owner(change, cause)
            self._note_unclaimed(change, cause)
            if self.view.lost.get(change.path) == change.after.id:
                self._note_return(change.path, change)
        if self.view.lost:
            self._note_returns_elsewhere([change for change, cause in explained if cause])
        self._find_losses(explained)
        self.event.edits = hand_out(self.tree, self.causes, explained)
        return self.event

    def _note_return(self, path: str, home: Difference) -> None:
        """What that file had lost is now in `home`."""
        del self.view.lost[path]
        give_to_person(home.before, home.after)
        self.event.back.append(mask(self._name(path)))

    def _note_returns_elsewhere(self, changes: list[Difference]) -> None:
        """Code may be moved in two calls: first out of one file, and then into another."""
        from selfsense.workspace.is_it_lost import new_home_of

        for path, identity in list(self.view.lost.items())[-MOST_SOUGHT:]:
            if home := new_home_of(self.tree, path, identity, changes[:MOST_SOUGHT]):
                self._note_return(path, home)

    def _note_tree(self, change: Difference) -> None:
        """A report of a check, or the empty file made for our own output, is no part of it."""
        view, path = self.view, change.path
        if change.is_untracked and not change.before.id and not language_of(path):
            named = self.causes.named.get(self.tree.absolute(path))
            was_running = change.at >= self.causes.began and (not named or named.is_a_report)
            is_by_a_check = was_running and any(call.runs for call in self.causes.calls)
            if is_by_a_check or self.tree.content_now(path) == b"":
                view.byproducts = appended(view.byproducts, path, MOST_REMEMBERED)
        if path not in view.byproducts:
            view.tree ^= _mark(path, change.before) ^ _mark(path, change.after)

    def _note_stashes(self) -> bool:
        calls, view = self.causes.calls, self.view
        if calls and not view.owed and not any("stash" in c.command or c.moves_tree for c in calls):
            return False
        before, now = view.stashes.split(), history.stashes(self.tree.git, self.tree.root)
        view.stashes = " ".join(now)
        if "push" in self._stash_actions:
            made = [each for each in now if each not in before]
            view.own_stashes = merge(view.own_stashes, made, MOST_REMEMBERED)
        return before != now

    @cached_property
    def _stash_actions(self) -> list[str]:
        stashing = [call for call in self.causes.calls if "stash" in call.command]
        if not stashing:
            return []
        from selfsense.parse.effects import stash_action

        actions = [stash_action(each) for call in stashing for each in commands_of(call)]
        return [each for each in actions if each not in ("", "list", "show")]

    def _explained(self, changes: list[Difference]) -> list[Explained]:
        pairs = list(zip(changes, self.causes.of_each(changes, self.tree)))
        unnamed = any(cause and not cause.method for _, cause in pairs)
        others = self.tree.stored.others_since(self.causes.began) if unnamed else []
        return [
            (change, None if _is_another_sessions(change, cause, others) else cause)
            for change, cause in pairs
        ]

    def _claimed_late(self, last_look: float) -> list[Explained]:
        """Another subagent's look may have seen what these calls did, before we heard of them."""
        unclaimed = self.view.unclaimed if self.causes.calls else {}
        seen = {path: each for path, each in unclaimed.items() if each.seen_at > last_look}
        for change in self.found:
            earlier = seen.pop(change.path, None)
            if earlier and self.tree.absolute(change.path) in self.causes.deleted:
                change.before = Version.unpacked(earlier.before)  # a scratch file, now gone again
        changes = [_as_difference(path, each) for path, each in seen.items()]
        claimed = [pair for pair in self._explained(changes) if pair[1]]
        for change, _ in claimed:
            if change.path in self.tree.stored.files:
                self.tree.fresh[change.path] = change.after
        return claimed

    def _note_unclaimed(self, change: Difference, cause: Cause | None) -> None:
        unclaimed = self.view.unclaimed
        unclaimed.pop(change.path, None)
        if cause is None or not cause.is_proven:
            unclaimed[change.path] = Unclaimed(
                seen_at=time.time(),
                changed_at=change.at,
                before=change.before.packed(),
                after=change.after.packed(),
                is_clean=change.is_clean,
                is_untracked=change.is_untracked,
            )
            drop_oldest(unclaimed, 60)

    def _settle_owner(self, change: Difference, cause: Cause | None) -> None:
        before, after = change.before, change.after
        if not after.id or change.is_clean:
            if self.has_stashed and not before.theirs and before.mode:
                self.view.stashed[change.path] = before.packed()  # the agent's own, to come back
                drop_oldest(self.view.stashed, MOST_REMEMBERED)
        elif returning := self._returning(change, cause):
            after.take_owner_of(Version.unpacked(returning))
        elif self._is_the_agents(change, cause):
            after.take_owner_of(before)
            after.is_generated = cause is None or not cause.method
        else:
            is_unclear = not cause.is_proven if cause else jobs_may_have_written(self.view, change)
            give_to_person(before, after, is_unclear)

    def _is_the_agents(self, change: Difference, cause: Cause | None) -> bool:
        if cause is None or not cause.is_proven:
            return jobs_have_written(self.view, change)
        is_from_their_stash = self._stash_actions[:1] in (["pop"], ["apply"], ["branch"])
        return not (is_from_their_stash and not cause.method) and not self._has_more(change, cause)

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

    def _has_more(self, change: Difference, cause: Cause) -> bool:
        """The file has new words that the tool did not write, so somebody else has been at it."""
        if cause.call.kind != "edit" or cause.method != "change" or not change.before.id:
            return False
        self.tree.fetch([change.before.id])
        before, after = self.tree.content(change.before.id), self.tree.content_now(change.path)
        is_comparable = not change.path.endswith(".ipynb") and not change.after.is_filtered
        if before is None or after is None or not is_comparable:
            return False
        written = words_of(cause.text.encode("utf-8", "replace"))
        now = words_of(after)
        new = now - words_of(before) - written if written <= now else set()
        # An edit may begin or end in the middle of a word.
        cause.is_shared = any(not any(part in word for part in written) for word in new)
        return cause.is_shared

    def _find_losses(self, explained: list[Explained]) -> None:
        at_risk = [pair for pair in explained if pair[0].before.theirs and pair[0].before.id]
        dropped = self._dropped_from_git()
        erased = self._erased_deliveries(explained)
        if not at_risk and not dropped and not erased:
            return
        from selfsense.workspace.is_it_lost import Judge

        changes = [change for change, _ in explained]
        judge = Judge(self.tree, changes, self.causes.destinations())
        for change, cause in at_risk + dropped:
            if lost := judge.loss_in(change, cause.method if cause else ""):
                self._note_loss(lost, change, cause)
        for change, cause in erased:
            if lost := judge.loss_in(change, ""):
                self._note_loss(lost.replace(is_delivered=True), change, cause)

    def _erased_deliveries(self, explained: list[Explained]) -> list[Explained]:
        """What an earlier turn delivered is theirs too, if git or another has taken it back."""
        erased: list[Explained] = []
        for change, cause in explained:
            if not change.is_clean or change.before.theirs or (cause and not _discards(cause)):
                continue
            is_at_rest = cause is None and change.path in self.view.originals
            packed = self.view.delivered.pop(change.path, "")
            before = change.before if is_at_rest else packed and Version.unpacked(packed)
            if before and before.is_saved and before.id != change.after.id:
                before = before.replace(theirs=before.id, base=change.after.id)
                erased.append((change.replace(before=before), cause))
        return erased[: MOST_SOUGHT * 10]

    def _note_loss(self, lost: LostFile, change: Difference, cause: Cause | None) -> None:
        before = change.before
        entry = self.tree.entry(change.path, before).replace(lost=lost.how)
        self.tree.entries.append(entry)
        if lost.how == "unknown":
            return
        if change.after.theirs == before.theirs:
            change.after.take_owner_of(Version())
        entry.by_agent = lost.is_by_agent = cause is not None and cause.is_aimed
        lost.path = self._name(change.path)
        if self._is_news(lost, change, cause) and not self.is_given_up(lost):
            lost.call = cause.call.identity if cause else 0
            entry.loss = lost.loss = f"{self.causes.loss_id}{lost.is_an_alarm:d}"
            self.event.lost.append(lost)
            self.view.lost[change.path] = before.id
            drop_oldest(self.view.lost, 1000)

    def _is_news(self, lost: LostFile, change: Difference, cause: Cause | None) -> bool:
        """What is not can still be restored."""
        if _is_ordinary_work(lost, change, cause):
            return False
        if lost.is_by_agent:
            return True
        is_suspect = cause is not None and cause.may_destroy
        if not is_suspect and not jobs_may_have_removed(
            self.view, change, self.causes.is_in_a_turn
        ):
            return False
        # Another session may have made the file, and so may have deleted it.
        return change.before.id not in self._saved_as_an_agents

    @cached_property
    def _saved_as_an_agents(self) -> set[str]:
        return {each.id for each in self.tree.points.entries() if not each.is_theirs}

    def _dropped_from_git(self) -> list[Explained]:
        """Work of theirs that went into a stash or a commit, which may have gone since."""
        calls = self.causes.calls
        if not self.is_whole or not (self.has_stashed or any(call.hazards for call in calls)):
            return []
        if self._is_popped_elsewhere():
            self.view.stashed = {}
        dropped: list[Explained] = []
        for away in (self.view.committed, self.view.stashed):
            for path, packed in list(away.items()):
                before = Version.unpacked(packed)
                after = self.tree.peek(path)
                if before.theirs and after.id != before.id:
                    del away[path]
                    change = Difference(path=path, before=before, after=after, is_clean=True)
                    change.was_in_a_stash = away is self.view.stashed
                    dropped.append((change, Cause(call=calls[-1]) if calls else None))
        return dropped

    def _is_popped_elsewhere(self) -> bool:
        """Worktrees share their stashes, which is how work is moved from one to another."""
        return any(
            paths.worktree_of(self.causes.absolute(call, each.works_in() or ".")) != self.tree.root
            for call in self.causes.calls
            for each in commands_of(call)
            if each.program == "git" and each.operands[:2] == ["stash", "pop"] and not call.failed
        )

    def _name(self, path: str) -> str:
        return paths.relative(self.tree.absolute(path), self.causes.project)


def _is_ordinary_work(lost: LostFile, change: Difference, cause: Cause | None) -> bool:
    if lost.is_unclear and not lost.is_saved:
        return True  # neither whose it was is known, nor what
    if lost.how == "replaced":
        return change.path.endswith(paths.LOG_ENDINGS) or _is_written_anew(lost, cause)
    return cause is not None and lost.how == "discarded" and lost.lines < 5 and _corrects(cause)


def _is_written_anew(lost: LostFile, cause: Cause | None) -> bool:
    """What a check or a script writes anew each time is its own."""
    is_a_tools = lost.is_unclear or not lost.lines or bool(cause and not cause.may_destroy)
    return is_a_tools and not (cause and cause.method)


def _corrects(cause: Cause) -> bool:
    """To correct a line or two of theirs may bring a file back to what git has."""
    is_by_a_check = cause.call.writes == "byproducts" and not cause.is_aimed
    is_by_a_fixer = (is_by_a_check or cause.call.writes == "generated") and not cause.method
    return is_by_a_fixer or (cause.call.kind == "edit" and cause.method == "change")


def _as_difference(path: str, seen: Unclaimed) -> Difference:
    return Difference(
        path=path,
        before=Version.unpacked(seen.before),
        after=Version.unpacked(seen.after),
        is_clean=seen.is_clean,
        is_untracked=seen.is_untracked,
        at=seen.changed_at,
    )


def _is_another_sessions(
    change: Difference, cause: Cause | None, others: list[dict[str, str]]
) -> bool:
    if cause is None or cause.method:
        return False
    seen = [Version.unpacked(files[change.path]) for files in others if change.path in files]
    return any(each.id == change.after.id and each.theirs != each.id for each in seen if each.id)


def _mark(path: str, version: Version) -> int:
    if not version.id or version.is_ignored:
        return 0
    text = f"{path} {version.id}".encode("utf-8", "replace")
    return crc32(text) << 32 | crc32(text[::-1])


# The differences between two looks, as edits that the ledger and the rules can read.

CONTEXT = 3  # lines, by which a setting's name or a test's is seen
MOST_EDITS = 1000
MOST_READ = 200  # of those, the ones whose text is compared


def hand_out(
    tree: Worktree, causes: Causes, explained: list[tuple[Difference, Cause | None]]
) -> list[Edit]:
    """Give each call the edits that it is proven to have made. Returns the others, to code."""
    # What git ignores is saved and no more. It may hold secrets, so its text goes nowhere else.
    explained = [pair for pair in explained if not pair[0].is_ignored]
    _drop_disproved(tree, causes, explained)
    made = [
        (change, cause)
        for change, cause in explained
        if cause and (_is_own(change, cause) or _is_taken_back(tree.view, change, cause))
    ]
    # A deleted file is worth reading only for how many tests it had.
    worth_reading = [
        each for each, _ in made[:MOST_READ] if each.after.id or is_test_file(each.path)
    ]
    tree.fetch([change.before.id for change in worth_reading])
    for position, (change, cause) in enumerate(made[:MOST_EDITS]):
        name = paths.relative(tree.absolute(change.path), causes.project)
        cause.call.edits.append(_edit(tree, name, change, cause, is_read=position < MOST_READ))
    own = {change.path for change, _ in made}
    return _edits_to_code(tree, causes, explained, own)


def _edits_to_code(
    tree: Worktree, causes: Causes, explained: list[Explained], own: set[str]
) -> list[Edit]:
    others = {
        paths.relative(tree.absolute(change.path), causes.project): change
        for change, _ in explained
        if change.path not in own and not _was_run_since(tree.view, change)
    }
    to_code = list(filter(language_of, others))[:40]
    return [edit_of(others[name], name, None) for name in to_code]


def _drop_disproved(
    tree: Worktree, causes: Causes, explained: list[tuple[Difference, Cause | None]]
) -> None:
    """What a call's words say is kept only where git has nothing better."""
    changed = {tree.absolute(change.path): cause for change, cause in explained}
    ignored = {f"{each.rstrip('/')}/" for each in tree.view.ignored}

    def stands(call: Call, edit: Edit) -> bool:
        path = causes.absolute(call, edit.path, follows_link=edit.kind != "delete")
        if edit.is_real or "$" in path or paths.worktree_of(path) != tree.root:
            return True
        if path in changed:
            cause = changed[path]
            return cause is None or cause.is_shared
        return call.kind == "edit" or paths.is_among(f"{paths.relative(path, tree.root)}/", ignored)

    for call in causes.calls:
        call.edits = [edit for edit in call.edits if stands(call, edit)]


def _is_own(change: Difference, cause: Cause) -> bool:
    """An edit of the agent's, and not what git has brought in or a test run has left behind."""
    if cause.method:
        return not cause.is_shared and not (cause.is_a_report and change.is_untracked)
    is_left_behind = cause.call.writes == "byproducts" and change.is_untracked
    return cause.is_proven and not cause.call.moves_tree and not is_left_behind


def _is_taken_back(view: View, change: Difference, cause: Cause) -> bool:
    """For good, and not only while the work is in a stash or on another branch."""
    return _discards(cause) and view.originals.get(change.path) == change.after.id


def _discards(cause: Cause) -> bool:
    return not {"discard", "hard-reset"}.isdisjoint(cause.call.hazards)


def _edit(tree: Worktree, name: str, change: Difference, cause: Cause, is_read: bool) -> Edit:
    texts = None
    if is_read and not change.after.is_filtered:
        before, after = tree.content(change.before.id), tree.content_now(change.path)
        texts = None if before is None or after is None else (before, after)
    edit = edit_of(change, name, texts)
    if texts is None and is_read and cause.text:
        edit.added = cause.text
    # Nobody has read what a script or a formatter did, so it is never taken on trust.
    edit.is_named = bool(cause.method)
    edit.cosmetic &= edit.is_named
    edit.is_generated = cause.call.writes != "anything" and not edit.is_named
    cause.call.changes |= bool(language_of(edit.path))
    originals = tree.view.originals
    if originals.setdefault(change.path, change.before.id) == change.after.id:
        edit.kind = "restore"
    drop_oldest(originals, MOST_EDITS)
    edit.cosmetic |= _was_run_since(tree.view, change)
    return edit


def _was_run_since(view: View, change: Difference) -> bool:
    """Where looks are rare, a check may have run on the change before it was seen."""
    return bool(view.owed) and change.at <= view.last_run


def edit_of(change: Difference, path: str, texts: tuple[bytes, bytes] | None) -> Edit:
    """`path` is the ledger's name for it, and `texts` its contents before and after."""
    from selfsense.parse.tool_use import read_edit

    edit = Edit(path=path)
    if not change.after.id:
        edit.kind = "delete"
    elif not change.before.id:
        edit.kind = "write"
    if texts and b"\0" not in texts[0] and b"\0" not in texts[1]:
        edit.removed, edit.added = _what_differs(*map(_lines, texts))
    edit = read_edit(edit, "", is_examined=texts is not None)
    edit.is_real = True
    edit.before, edit.after = (crc32(each.id.encode()) for each in (change.before, change.after))
    return edit


def _lines(content: bytes) -> list[str]:
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n").splitlines(keepends=True)


def _what_differs(before: list[str], after: list[str]) -> tuple[str, str]:
    """The stretch from the first change to the last. What is on both sides cancels out."""
    from selfsense.parse.tool_use import EXAMINED_TEXT

    start = same_at_start(before, after)
    end = same_at_start(before[start:][::-1], after[start:][::-1])
    start, end = max(0, start - CONTEXT), max(0, end - CONTEXT)
    before, after = before[start : len(before) - end], after[start : len(after) - end]
    if sum(map(len, before + after)) > EXAMINED_TEXT:
        from collections import Counter

        removed, added = Counter(before) - Counter(after), Counter(after) - Counter(before)
        return "".join(removed.elements()), "".join(added.elements())
    return "".join(before), "".join(after)


# What the agent has changed in a worktree since the session began, as its looks have seen it.


def edits_of_session(views: str, session: str, project: str) -> list[Edit]:
    """The latest files, and none where git cannot tell."""
    root = paths.worktree_of(project)
    if root is None:
        return []
    tree = Worktree(ViewFile(views, root, session), keeps_copies=False)
    originals = dict(list(tree.view.originals.items())[-20:])
    try:
        tree.fetch(list(originals.values()))
    except NoAnswer:
        return []
    edits = []
    for path, identity in originals.items():
        before, after = tree.content(identity), tree.content_now(path)
        if before is not None and after is not None and before != after:
            change = Difference(
                before=Version(id=identity), after=Version(id=path if after else "")
            )
            edits.append(
                edit_of(change, paths.relative(tree.absolute(path), project), (before, after))
            )
    return edits
