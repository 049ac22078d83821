"""Which call of the agent's explains a change. One that none explains is nobody's fault."""

from __future__ import annotations

import os

from selfsense.base.lists import contains_any
from selfsense.base.record import Record
from selfsense.model.call import FREEDOM, Call
from selfsense.readers.paths import file_name
from selfsense.workspace import paths

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.edit import Edit
    from selfsense.workspace.worktree import Difference

WRITING_TOOLS = ("write", "edit", "create", "move", "rename", "delete", "replace", "exec", "run")
EARLIER_COMMAND = "an earlier command"


class Cause(Record):
    call: Call = Call()
    method: str = ""  # the kind of edit that the call names the file for, if it does
    text: str = ""  # that a tool for editing was told to write there
    is_shared: bool = False  # somebody else has changed the file too


class Causes:
    """The calls that one look follows."""

    def __init__(self, calls: list[Call], began: float, project: str, folder: str) -> None:
        """They began at that time, and their commands in that folder."""
        self.calls = calls
        self.began = began
        self.project = project
        self.folder = folder
        self.earlier = Call(kind="shell", label=EARLIER_COMMAND, writes="anything")
        self.named: dict[str, Cause] = {}
        for call in calls:
            for edit in [] if call.kind == "edit" and call.failed else call.edits:
                self._note_edit(call, edit)

    def _note_edit(self, call: Call, edit: Edit) -> None:
        path = self.absolute(call, edit.path)
        if edit.kind != "delete" and call.kind == "edit" and os.path.islink(path):
            path = os.path.normpath(os.path.join(os.path.dirname(path), os.readlink(path)))
        cause = self.named.setdefault(path, Cause())
        cause.call = call
        cause.method = "write" if cause.method == "write" else edit.kind
        if not (edit.removed or edit.added or edit.kind != "change"):
            cause.method = "write"  # `cp` and `mv` put one whole file in place of another
        cause.text += edit.added if call.kind == "edit" else ""

    def absolute(self, call: Call, path: str) -> str:
        if call.kind != "shell" or self.folder == self.project:
            return os.path.normpath(os.path.join(self.project, os.path.expanduser(path)))
        from selfsense.workspace.places import Whereabouts

        return Whereabouts(call, self.folder, self.project).absolute(path)

    def only_edits(self) -> bool:
        """They name all that they have changed."""
        return bool(self.calls) and all(call.kind == "edit" for call in self.calls)

    def are_pressing(self) -> bool:
        return bool(self.named) or any(call.hazards for call in self.calls)

    def named_in(self, root: str) -> list[str]:
        inside = [path for path in self.named if path != root and paths.is_within(path, root)]
        return [paths.relative(path, root) for path in inside if paths.worktree_of(path) == root]

    def of(self, change: Difference, path: str, owed: list[list[float]]) -> Cause | None:
        """`path` is absolute. `owed` are the spans of earlier calls that no look has followed."""
        named = self.named.get(os.path.normpath(path))
        if named and (named.call.kind == "edit" or change.at >= self.began):
            return named
        if change.at >= self.began and (able := [c for c in self.calls if _could(c, change)]):
            # The likeliest is the one that writes most freely.
            return Cause(call=max(reversed(able), key=lambda call: FREEDOM.index(call.writes)))
        if any(start <= change.at <= end for start, end in owed):
            return Cause(call=self.earlier)
        return named

    def destinations(self) -> list[str]:
        """Where the commands say that they have put something, which may be out of git's sight."""
        from selfsense.readers.shell.command import commands
        from selfsense.readers.shell.edits import destinations

        return [
            self.absolute(call, path)
            for call in self.calls
            for command in commands(call.command)
            for path in destinations(command)
        ]


def _could(call: Call, change: Difference) -> bool:
    if call.kind == "other":
        tool = call.label.partition(" ")[0].lower()
        return contains_any(tool, WRITING_TOOLS) or file_name(change.path) in call.label
    if call.writes == "byproducts" and change.before.id and change.after.id:
        from selfsense.readers.code.kinds import language_of

        return not language_of(change.path)  # people go on editing while the tests run
    return call.kind in ("shell", "wait")
