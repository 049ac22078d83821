"""What the earlier commands of a shell line will have done by the time a later one runs."""

from __future__ import annotations

from selfsense.parse import effects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.parse.shell import Command


class PrecedingCommands:
    def __init__(self) -> None:
        self.staged_all = False
        self.unstaged = False
        self.saved_changes = False  # in a commit or a patch
        self.kept_head = False  # under a new branch or tag
        self.merged: list[str] = []
        self.stash: Command | None = None  # that has made one, which is still there
        self.applied_stash = False
        self.fetched = False
        self.rebased = False  # so what was fetched has been taken in

    def note(self, command: Command) -> None:
        if command.program != "git":
            return
        targets = command.operands[1:]
        self.fetched |= command.verb == "fetch"
        self.rebased |= command.verb in ("rebase", "merge", "pull")
        if command.verb == "add":
            self.staged_all |= command.has_flag("Au", "--all") or targets == ["."]
        elif command.verb == "commit":
            self.saved_changes |= self.staged_all or command.has_flag("a", "--all")
        elif command.verb == "diff":
            self.saved_changes |= bool(command.writes)
        elif command.verb == "stash":
            self._note_stash(command)
        elif command.verb in ("reset", "restore"):
            self.unstaged |= command.verb == "reset" or command.has_flag("S", "--staged")
        elif command.verb in ("branch", "tag"):
            self.kept_head |= (
                len(targets) == 1
                and targets == command.args[-1:]
                and (not command.has_flag("dD", "--delete", "--list"))
            )
        elif command.verb in ("merge", "cherry-pick", "rebase"):
            self.merged += targets

    def _note_stash(self, command: Command) -> None:
        action = effects.stash_action(command)
        self.applied_stash |= action == "apply"
        if action in ("push", "pop"):
            self.stash = command if action == "push" else None
