"""The edits in a patch of the `*** Begin Patch` kind, which several hosts use."""

from __future__ import annotations

import re

from selfsense.base.fields import string
from selfsense.parse.call import Edit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FILE_HEADER = r"(?m)^\*\*\* (Update|Add|Delete) File: (.{1,1000})$"
MOVE = "\n*** Move to: "


def edits_in(patch: str) -> list[Edit]:
    _, *parts = re.split(FILE_HEADER, patch)
    edits = []
    for verb, path, body in zip(parts[::3], parts[1::3], parts[2::3]):
        destination = body.partition(MOVE)[2].partition("\n")[0].strip()
        edits += _with_move(_edit(verb, path.strip(), body), destination)
    return edits


def edits_by_change(path: str, change: dict[str, Any]) -> list[Edit]:
    """One file's part of a patch that has been applied, as Codex records it."""
    if change.get("type") == "delete":
        return [Edit(path=path, kind="delete")]
    if change.get("type") == "add":
        return [Edit(path=path, kind="write", added=string(change.get("content")))]
    edit = _edit("Update", path, string(change.get("unified_diff")))
    return _with_move(edit, string(change.get("move_path")))


def _with_move(edit: Edit, destination: str) -> list[Edit]:
    """Both names have changed. A moved test is not a deleted one."""
    if not destination:
        return [edit]
    return [edit.replace(path=destination), Edit(path=edit.path)]


def _edit(verb: str, path: str, body: str) -> Edit:
    if verb == "Delete":
        return Edit(path=path, kind="delete")
    if verb == "Add":
        return Edit(path=path, kind="write", added=_side(body, "+"))
    return Edit(path=path, removed=_side(body, "-"), added=_side(body, "+"))


def _side(body: str, sign: str) -> str:
    """The text before or after the change, with its unchanged lines."""
    lines = [line for line in body.split("\n") if line.startswith((sign, " "))]
    return "\n".join(line[1:] for line in lines)
