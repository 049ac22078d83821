"""The differences between two looks, as edits that the ledger and the rules can read."""

from __future__ import annotations

from zlib import crc32

from selfsense.base.lists import drop_oldest, same_at_start
from selfsense.parse.call import Call, Edit
from selfsense.parse.paths import language_of
from selfsense.parse.tool_use import EXAMINED_TEXT, read_edit
from selfsense.workspace import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.workspace.causes import Cause, Causes
    from selfsense.workspace.view import View
    from selfsense.workspace.worktree import Difference, Worktree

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
    made = [(change, cause) for change, cause in explained if cause and _is_own(change, cause)]
    tree.fetch([change.before.id for change, _ in made[:MOST_READ] if change.after.id])
    for position, (change, cause) in enumerate(made[:MOST_EDITS]):
        name = paths.relative(tree.absolute(change.path), causes.project)
        cause.call.edits.append(_edit(tree, name, change, cause, is_read=position < MOST_READ))
    own = {change.path for change, _ in made}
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
    start = same_at_start(before, after)
    end = same_at_start(before[start:][::-1], after[start:][::-1])
    start, end = max(0, start - CONTEXT), max(0, end - CONTEXT)
    before, after = before[start : len(before) - end], after[start : len(after) - end]
    if sum(map(len, before + after)) > EXAMINED_TEXT:
        from collections import Counter

        removed, added = Counter(before) - Counter(after), Counter(after) - Counter(before)
        return "".join(removed.elements()), "".join(added.elements())
    return "".join(before), "".join(after)
