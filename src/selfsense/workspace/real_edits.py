"""A difference between two looks, as an edit that the ledger and the rules can read."""

from __future__ import annotations

from zlib import crc32

from selfsense.base.lists import same_at_start
from selfsense.model.edit import Edit
from selfsense.readers.calls import EXAMINED_TEXT, read_edit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.workspace.worktree import Difference

CONTEXT = 3  # lines, by which a setting's name or a test's is seen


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
