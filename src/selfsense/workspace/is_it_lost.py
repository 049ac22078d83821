"""Whether a change has lost the person's work: whether that is now in no file, commit or stash.

A file that cannot be read, or a search that cannot be finished, proves nothing either way.
"""

from __future__ import annotations

import os
import stat
import time
from functools import cached_property

from selfsense.base.git import Git
from selfsense.base.lists import distinct, drop_oldest
from selfsense.base.processes import NoAnswer
from selfsense.ledger.events import LostFile
from selfsense.workspace import contents, history
from selfsense.workspace.contents import Version, status_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from selfsense.workspace.history import Held
    from selfsense.workspace.worktree import Difference, Worktree

GIT_SECONDS = 2  # for all its questions about history
COMPARING_SECONDS = 2.5  # after that, only whole contents are compared
MOST_EARLIER = 50  # files that the agent changed before these calls; versions of a file in git
HEADER = 24  # bytes
ARCHIVES = (".gz", ".tgz", ".bz2", ".xz", ".zst", ".tar", ".zip", ".7z")
# How much of a line must remain for it to count as edited.
LIKE_IN_AN_EDIT = 0.4
LIKE_IN_A_REWRITE = 0.8
FEWEST_LOST_BY_AN_EDIT = 5  # lines


class Unknown(Exception):
    """Whether it is lost could not be established."""


class Judge:
    """Of the differences that one look has found."""

    def __init__(
        self, tree: Worktree, found: list[Difference], copies: list[str], going: Sequence[str] = ()
    ) -> None:
        """`copies` are the absolute paths to which the calls have moved or written something.

        `going` are stashes that are about to be dropped, and so do not count.
        """
        self.tree = tree
        self.found = found
        self.copies = copies
        self.going = going
        self.git = Git(GIT_SECONDS)
        self.until = time.monotonic() + COMPARING_SECONDS
        self.heirs: set[str] = set()  # the new files that stand for one that was moved and edited
        self._lines_of: dict[str, set[bytes]] = {}
        self._words_of: dict[str, set[bytes]] = {}
        tree.fetch([each.before.base for each in found if each.before.theirs])

    def loss_in(self, change: Difference, method: str) -> LostFile | None:
        """`method` is the kind of edit that a call names the file for, if any does.

        Work that has only moved is marked as the person's in its new place.
        """
        before = change.before
        method = "write" if method == "restore" else method
        lost = LostFile(path=change.path, is_unclear=before.is_unclear)
        lost.is_saved = self.tree.points.has(before.id)
        if change.was_in_a_stash:
            lost.how = "dropped"
        elif change.after.id:
            lost.how = "discarded" if change.is_clean else "replaced"
        try:
            work = self._work_in(before)
            lost.lines = len(work or [])
            return lost if self._is_lost(change, work, method) else None
        except (Unknown, NoAnswer):
            return lost.replace(how="unknown")

    def _is_lost(self, change: Difference, work: list[bytes] | None, method: str) -> bool:
        gone = self._gone_from_the_file(change, work, method) if work else None
        if gone == [] or (work == [] and self._keeps_a_removal(change, method)):
            return False
        if work is None and self._is_updated_in_place(change, method):
            return False
        if self._is_in_another_file(change, gone):
            self.tree.view.moved[change.path] = change.before.packed()
            drop_oldest(self.tree.view.moved, 100)
            return False
        return not self._is_in_git(change, gone)

    def _work_in(self, version: Version) -> list[bytes] | None:
        """The lines that the person wrote. None if it is not text, or cannot be read."""
        if time.monotonic() > self.until or stat.S_ISLNK(version.mode):
            return None
        self.tree.fetch([version.base])
        content = self.tree.content(version.id)
        if content is None or contents.is_binary(content):
            return None
        own = set(contents.lines_of(self.tree.content(version.theirs) or content))
        own.difference_update(contents.lines_of(self.tree.content(version.base) or b""))
        return [line for line in contents.lines_of(content) if line in own]

    def _is_updated_in_place(self, change: Difference, method: str) -> bool:
        """As a database is by its program. Raises Unknown if the two cannot be compared."""
        before, after = change.before, change.after
        if change.is_clean or not after.id or stat.S_ISLNK(before.mode):
            return False
        old, new = self.tree.content(before.id), self.tree.content_now(change.path)
        if old and new is not None and contents.is_binary(old):
            return method != "write" and new.startswith(old[:HEADER]) and len(new) >= len(old)
        if method != "change" and new is not None and len(new) * 2 < before.size:
            return False  # whatever it held, most of that cannot be there now
        raise Unknown

    def _gone_from_the_file(
        self, change: Difference, work: list[bytes], method: str
    ) -> list[bytes]:
        """A sample of their lines, if so many are gone that it is no mere edit."""
        old, new = self.tree.content(change.before.id) or b"", self.tree.content_now(change.path)
        if new is None:
            raise Unknown
        before, after = contents.lines_of(old), contents.lines_of(new)
        sample = contents.sample(work)
        gone = contents.missing_from(sample, after)
        if change.is_clean or not gone:
            return gone if _is_most(gone, sample) else []
        if method != "change" and self._is_taken_over(change, gone):
            return gone
        if contents.tokens_changed(old, new) == (set(), set()):
            return []  # it has only been sorted, or laid out anew
        gone = self._not_merely_edited(change, before, after, gone, method)
        return gone if _is_most(gone, sample) else []

    def _not_merely_edited(
        self,
        change: Difference,
        before: list[bytes],
        after: list[bytes],
        gone: list[bytes],
        method: str,
    ) -> list[bytes]:
        some = contents.sample(before)
        is_rewritten = _is_most(contents.missing_from(some, after), some)
        if (
            method == "change"
            and after
            and (not is_rewritten or len(gone) < FEWEST_LOST_BY_AN_EDIT)
        ):
            return []
        if method != "write" and len(before) == len(after) and self._is_alike(change, change.path):
            change.after.theirs = change.after.id  # a word was changed throughout
            return []
        if is_rewritten and method == "write":
            return gone
        is_an_edit = method == "change" or not is_rewritten
        added = self._added(change, before, after)
        return contents.without_a_like(
            gone, added, LIKE_IN_AN_EDIT if is_an_edit else LIKE_IN_A_REWRITE
        )

    def _added(self, change: Difference, before: list[bytes], after: list[bytes]) -> list[bytes]:
        known = set(before + contents.lines_of(self.tree.content(change.before.base) or b""))
        return contents.sample([line for line in after if line not in known])

    def _is_taken_over(self, change: Difference, gone: list[bytes]) -> bool:
        """However alike the two are, what is there now is not an edit of what was."""
        if change.after.id in self._ids_before:
            return True  # another file was moved onto it
        if not change.before.is_ignored:
            return False
        # In a file of settings each line is a value by itself, and git has none of them.
        is_a_template = history.has_object(self.git, self.tree.asked_in, change.after.id)
        return is_a_template or len(gone) > 1 or len(contents.lines_of(self._now(change.path))) <= 1

    def _keeps_a_removal(self, change: Difference, method: str) -> bool:
        """They had only taken lines away, or changed signs. That is lost if it is undone."""
        content = self.tree.content(change.before.id) or b""
        if not content.strip() and not change.before.base:
            return True  # an empty file
        is_undone = change.after.id == change.before.base or change.is_clean
        return (
            bool(change.after.id)
            and not is_undone
            and (method == "change" or bool(contents.lines_of(content)))
        )

    def _is_in_another_file(self, change: Difference, gone: list[bytes] | None) -> bool:
        tree, before = self.tree, change.before
        same = self._paths_by_id.get(before.id, []) + self._paths_by_id.get(before.unread_id, [])
        if heir := next((path for path in same if path != change.path), ""):
            self._hand_on(before, heir)
            return True
        copies = self._copies_of(change)
        is_copied = any(before.is_same_as(tree.peek(path)) for path in copies)
        if is_copied or tree.has_a_twin(change.path, before):
            return True
        if gone and self._has_the_lines(change, gone, copies):
            return True
        return not change.after.id and self._has_become_another(change, gone, copies)

    def _has_become_another(
        self, change: Difference, gone: list[bytes] | None, copies: list[str]
    ) -> bool:
        """Of a file that has gone. Raises Unknown if it, or what it may now be, cannot be read."""
        if gone and self._was_moved_and_edited(change):
            return True
        heirs = self._new_files + copies
        is_unread = self.tree.content(change.before.id) is None or time.monotonic() > self.until
        if (heirs and is_unread and not gone) or any(path.endswith(ARCHIVES) for path in heirs):
            raise Unknown
        return False

    def _has_the_lines(self, change: Difference, gone: list[bytes], copies: list[str]) -> bool:
        """In one file, or shared among several."""
        changed = [each.path for each in self.found if each.after.id]
        earlier = list(self.tree.view.originals)[-MOST_EARLIER:]
        remaining = gone
        for path in distinct([*copies, *changed, *earlier]):
            if self.tree.absolute(path) == self.tree.absolute(change.path):
                continue
            there = self._lines_in(path)
            missing = [line for line in remaining if line not in there]
            # A file that was moved whole holds its own work, however like this it is.
            if not missing or self.tree.absolute(path) not in self._moved_whole:
                remaining = missing
            if not _is_most(remaining, gone):
                self._hand_on(change.before, path)
                return True
        return False

    def _was_moved_and_edited(self, change: Difference) -> bool:
        name = os.path.basename(change.path)
        free = [path for path in self._new_files if path not in self.heirs]
        for path in sorted(free, key=lambda path: os.path.basename(path) != name):
            if self._is_alike(change, path):
                self.heirs.add(path)
                self._hand_on(change.before.replace(theirs=self.tree.fresh[path].id), path)
                return True
        return False

    def _is_alike(self, change: Difference, path: str) -> bool:
        """That file has half the words of their work, and is not much more than their file was."""
        if path not in self._words_of:
            self._words_of[path] = contents.words_of(self._now(path))
        there = self._words_of[path]
        whole = contents.words_of(self.tree.content(change.before.id) or b"")
        own = whole - contents.words_of(self.tree.content(change.before.base) or b"") or whole
        return len(own & there) * 2 >= len(own) and len(there) <= 2 * len(whole)

    def _lines_in(self, path: str) -> set[bytes]:
        if path not in self._lines_of:
            self._lines_of[path] = set(contents.lines_of(self._now(path)))
        return self._lines_of[path]

    def _now(self, path: str) -> bytes:
        if time.monotonic() > self.until:
            raise Unknown
        return self.tree.content_now(path) or b""

    def _copies_of(self, change: Difference) -> list[str]:
        """It may have been moved into a folder, or along with one."""
        parts = change.path.split("/")
        endings = ["/".join(parts[start:]) for start in range(len(parts))]
        within = [os.path.join(place, ending) for place in self.copies for ending in endings]
        own = self.tree.absolute(change.path)
        return [path for path in self.copies + within if path != own and status_of(path)]

    def _hand_on(self, version: Version, path: str) -> None:
        tree = self.tree
        path = os.path.relpath(tree.absolute(path), tree.root).replace(os.sep, "/")
        if path not in tree.fresh and path in tree.stored.files:
            tree.fresh[path] = Version.unpacked(tree.stored.files[path])
        if (heir := tree.fresh.get(path)) and (not heir.theirs or heir.is_unclear):
            heir.take_owner_of(version)

    def _is_in_git(self, change: Difference, gone: list[bytes] | None) -> bool:
        view = self.tree.view
        if self._is_held(change, gone, self._in_recent_commits):
            view.committed[change.path] = change.before.packed()
        elif self._is_held(change, gone, self._in_stashes):
            view.stashed[change.path] = change.before.packed()
        else:
            return self._is_in_an_old_commit(change, gone)
        return True

    def _is_in_an_old_commit(self, change: Difference, gone: list[bytes] | None) -> bool:
        """As what a merge had brought in is, once that is aborted."""
        if self._in_all_commits is not None:
            return self._is_held(change, gone, self._in_all_commits, is_recent=False)
        # What was never staged, git cannot have.
        if history.has_object(self.git, self.tree.asked_in, change.before.id):
            raise Unknown
        return False

    def _is_held(
        self, change: Difference, gone: list[bytes] | None, held: Held, is_recent: bool = True
    ) -> bool:
        before = change.before
        there = [each for each in distinct(held.get(change.path, [])) if each != before.base]
        if any(before.id in each for each in held.values()):
            return True
        if there and is_recent and (before.is_unread or before.is_filtered):
            raise Unknown  # git knows it by another id
        return self._is_held_in_another_form(gone or [], there, is_recent)

    def _is_held_in_another_form(
        self, gone: list[bytes], there: list[str], is_recent: bool
    ) -> bool:
        """Git may have changed its line ends, or it was edited again before it went in."""
        if not gone or not there:
            return False
        self.tree.fetch(there[:MOST_EARLIER])
        texts = [self.tree.content(identity) for identity in there[:MOST_EARLIER]]
        known = [contents.lines_of(each) for each in texts if each is not None]
        if any(not _is_most(contents.missing_from(gone, each), gone) for each in known):
            return True
        if is_recent and None in texts:
            raise Unknown
        return False

    @cached_property
    def _ids_before(self) -> set[str]:
        return {each.before.id for each in self.found if each.before.id}

    @cached_property
    def _moved_whole(self) -> set[str]:
        whole = [each.path for each in self.found if each.after.id in self._ids_before]
        return set(map(self.tree.absolute, whole))

    @cached_property
    def _new_files(self) -> list[str]:
        new = [each for each in self.found if each.after.id and not each.before.id]
        fresh = [each for each in new if each.path in self.tree.fresh]
        return [each.path for each in fresh if each.after.id not in self._ids_before]

    @cached_property
    def _paths_by_id(self) -> dict[str, list[str]]:
        return self.tree.paths_by_id()

    @cached_property
    def _in_recent_commits(self) -> Held:
        return history.in_recent_commits(self.git, self.tree.asked_in)

    @cached_property
    def _in_stashes(self) -> Held:
        git, root = self.git, self.tree.asked_in
        commits = history.stashes(git, root) + history.autostashes(git, root)
        return history.in_stashes(git, root, [each for each in commits if each not in self.going])

    @cached_property
    def _in_all_commits(self) -> Held | None:
        """None if the history is too long to search."""
        named = [each.path for each in self.found if each.before.theirs]
        try:
            git = Git(1)
            return history.in_all_commits(git, self.tree.asked_in, named) if named else {}
        except NoAnswer:
            return None


def new_home_of(
    tree: Worktree, path: str, lost: str, changes: list[Difference]
) -> Difference | None:
    """The other file that now has all the lines which that one has lost."""
    others = [each for each in changes if each.path != path and each.after.id]
    content = tree.content(lost) if others else None
    if not content or contents.is_binary(content):
        return None
    gone = set(contents.lines_of(content)) - _lines_now(tree, path)
    return next((each for each in others if gone and gone <= _lines_now(tree, each.path)), None)


def _lines_now(tree: Worktree, path: str) -> set[bytes]:
    return set(contents.lines_of(tree.content_now(path) or b""))


def _is_most(some: list[bytes], whole: list[bytes]) -> bool:
    return len(some) * 2 > len(whole)
