"""Whether a change has lost the person's work: whether that is now in no file, commit or stash."""

from __future__ import annotations

import os
import stat

from selfsense.base.lists import drop_oldest
from selfsense.model.loss import LostFile
from selfsense.workspace import history, lines
from selfsense.workspace import version as versions
from selfsense.workspace.version import Version

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from selfsense.workspace.worktree import Difference, Worktree

MOST_COMPARED = 100  # files, line by line. Past that, only whole contents are
MOST_OTHER_FILES = 50
HEADER = 24  # bytes
# How much of a line must remain for it to count as edited.
LIKE_IN_AN_EDIT = 0.4
LIKE_IN_A_REWRITE = 0.8
FEWEST_LOST_BY_AN_EDIT = 5  # lines


class Judge:
    """Of the differences that one look has found."""

    def __init__(self, tree: Worktree, found: list[Difference], copies: list[str]) -> None:
        """`copies` are the absolute paths to which the calls have moved or written something."""
        self.tree = tree
        self.copies = copies
        self.changed = [each.path for each in found if each.after.id][:MOST_OTHER_FILES]
        self.compared = 0
        self._by_id: dict[str, list[str]] | None = None
        self._in_git: dict[str, set[tuple[str, str]]] = {}

    def loss_in(self, change: Difference, method: str) -> LostFile | None:
        """`method` is the kind of edit that a call names the file for, if any does.

        Work that has only moved is marked as the person's in its new place.
        """
        self.compared += 1
        work = self._work_in(change.before)
        if work is None and not method and self._is_updated_in_place(change):
            return None
        gone = None if work is None else self._gone_from_the_file(change, work, method)
        if gone == [] or (work == [] and self._keeps_a_removal(change, method)):
            return None
        if self._is_in_another_file(change, gone):
            self.tree.view.moved[change.path] = change.before.packed()
            drop_oldest(self.tree.view.moved, MOST_COMPARED)
            return None
        if self._is_in_git(change, gone):
            return None
        how: Literal["discarded", "replaced"] = "discarded" if change.is_clean else "replaced"
        return LostFile(
            path=change.path,
            how=how if change.after.id else "deleted",
            lines=len(work or []),
            is_saved=self.tree.points.has(change.before.id),
        )

    def _is_updated_in_place(self, change: Difference) -> bool:
        """As a database is by its program: it is of the same kind, and no smaller."""
        if change.is_clean or self.compared > MOST_COMPARED or stat.S_ISLNK(change.before.mode):
            return False
        before, after = self.tree.content(change.before.id), self.tree.content_now(change.path)
        return bool(
            before and after and after.startswith(before[:HEADER]) and len(after) >= len(before)
        )

    def _work_in(self, version: Version) -> list[bytes] | None:
        """The lines that the person wrote. None if it is not text, or cannot be read."""
        if self.compared > MOST_COMPARED or stat.S_ISLNK(version.mode):
            return None
        self.tree.fetch([version.base])
        content = self.tree.content(version.id)
        if content is None or lines.is_binary(content):
            return None
        own = set(lines.of(self.tree.content(version.theirs) or content))
        own.difference_update(lines.of(self.tree.content(version.base) or b""))
        return [line for line in lines.of(content) if line in own]

    def _gone_from_the_file(
        self, change: Difference, work: list[bytes], method: str
    ) -> list[bytes] | None:
        """A sample of their lines, if most are gone. None if they had added no line."""
        if not work:
            return None
        before = lines.of(self.tree.content(change.before.id) or b"")
        after = lines.of(self.tree.content_now(change.path) or b"")
        sample = lines.sample(work)
        gone = lines.missing_from(sample, after)
        some = lines.sample(before)
        is_rewritten = _is_most(lines.missing_from(some, after), some)
        is_small = not is_rewritten or len(gone) < FEWEST_LOST_BY_AN_EDIT
        if method == "change" and after and is_small and not change.is_clean:
            return []
        if not change.is_clean and not (is_rewritten and method == "write"):
            old = set(before + lines.of(self.tree.content(change.before.base) or b""))
            new = lines.sample([line for line in after if line not in old])
            is_an_edit = method == "change" or not is_rewritten
            gone = lines.without_a_like(
                gone, new, LIKE_IN_AN_EDIT if is_an_edit else LIKE_IN_A_REWRITE
            )
        return gone if _is_most(gone, sample) else []

    def _keeps_a_removal(self, change: Difference, method: str) -> bool:
        """They had only taken lines away, or changed signs. That is lost if it is undone."""
        content = self.tree.content(change.before.id) or b""
        if not content.strip() and not change.before.base:
            return True  # an empty file
        is_undone = change.after.id == change.before.base or change.is_clean
        return (
            bool(change.after.id)
            and not is_undone
            and (method == "change" or bool(lines.of(content)))
        )

    def _is_in_another_file(self, change: Difference, gone: list[bytes] | None) -> bool:
        tree = self.tree
        same = [path for path in self._paths_with(change.before.id) if path != change.path]
        if same:
            self._hand_on(change.before, same[0])
            return True
        if self.compared > MOST_COMPARED:
            return any(self._holds_it(path, change.before) for path in self._copies_of(change))
        recent = list(tree.view.originals)[-MOST_OTHER_FILES:]
        others = dict.fromkeys([*self._copies_of(change), *self.changed, *recent])
        others.pop(change.path, None)
        remaining = gone or []
        for path in others:
            if self._holds_it(path, change.before):
                return True
            there = set(lines.of(tree.content_now(path) or b"")) if gone else set()
            remaining = [line for line in remaining if line not in there]
            if gone and not _is_most(remaining, gone):
                self._hand_on(change.before, path)
                return True
        return False

    def _copies_of(self, change: Difference) -> list[str]:
        """It may have been moved into a folder, or along with one."""
        parts = change.path.split("/")
        endings = ["/".join(parts[start:]) for start in range(len(parts))]
        within = [os.path.join(place, ending) for place in self.copies for ending in endings]
        own = self.tree.absolute(change.path)
        return [path for path in self.copies + within if path != own and versions.status_of(path)]

    def _holds_it(self, path: str, version: Version) -> bool:
        on_disk = versions.status_of(self.tree.absolute(path))
        return version.is_same_as(on_disk, self.tree.peek(path, on_disk))

    def _paths_with(self, identity: str) -> list[str]:
        if self._by_id is None:
            known = {path: each.split(" ")[1] for path, each in self.tree.stored.files.items()}
            known |= {path: each.id for path, each in self.tree.fresh.items()}
            self._by_id = {}
            for path, its_id in known.items():
                self._by_id.setdefault(its_id, []).append(path)
        return self._by_id.get(identity, [])

    def _hand_on(self, version: Version, path: str) -> None:
        known = self.tree.stored.files
        if path not in self.tree.fresh and path in known:
            self.tree.fresh[path] = Version.unpacked(known[path])
        if (heir := self.tree.fresh.get(path)) and not heir.theirs:
            heir.take_owner_of(version)

    def _is_in_git(self, change: Difference, gone: list[bytes] | None) -> bool:
        view = self.tree.view
        for place, remembered in (("commit", view.committed), ("stash", view.stashed)):
            if self._is_held(change, gone, self._held_in(place)):
                remembered[change.path] = change.before.packed()
                return True
        return False

    def _held_in(self, place: str) -> set[tuple[str, str]]:
        if place not in self._in_git:
            ask = history.in_stashes if place == "stash" else history.in_recent_commits
            held = ask(self.tree.git, self.tree.root)
            self._in_git[place] = held | {("", identity) for _, identity in held}
        return self._in_git[place]

    def _is_held(
        self, change: Difference, gone: list[bytes] | None, held: set[tuple[str, str]]
    ) -> bool:
        if ("", change.before.id) in held:
            return True
        if not gone:
            return False
        # Git may have changed its line ends, or it was edited again before it went in.
        there = [identity for path, identity in held if path == change.path]
        self.tree.fetch(there)
        contents = [self.tree.content(identity) or b"" for identity in there]
        return any(
            not _is_most(lines.missing_from(gone, lines.of(each)), gone) for each in contents
        )


def _is_most(some: list[bytes], whole: list[bytes]) -> bool:
    return len(some) * 2 > len(whole)
