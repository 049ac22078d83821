"""The permissions that a destructive command needs, and those that typing it gives."""

from __future__ import annotations

from selfsense.model import permission
from selfsense.readers.shell import hazards
from selfsense.readers.shell.edits import edits_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.shell.command import Command


def needs(command: Command, hazard: str) -> list[list[str]]:
    """For each thing that it destroys, the permissions of which any one will do."""
    if hazard == "delete":
        return list(map(_for_path, hazards.deleted_paths(command)))
    if hazard in ("discard", "hard-reset"):
        return _for_changes(command)
    if hazard == "drop-commits":
        return _for_commits(command)
    if hazard == "drop-data":
        words = [command.program, *" ".join(command.args).split()]
        return [[permission.ANY_DATA, *map(permission.to_remove, words)]]
    return [[hazard, "force-push"] if hazard == "lease-push" else [hazard]]


def _for_changes(command: Command) -> list[list[str]]:
    named = [permission.any_that_cover(edit.path) for edit in edits_by(command, "")]
    whole = [permission.UNTRACKED] if command.verb == "clean" else []
    return [[*each, permission.ALL_CHANGES] for each in named or [whole]]


def _for_commits(command: Command) -> list[list[str]]:
    if command.verb == "stash":
        return [[permission.ANY_STASH]]
    names = list(map(permission.to_remove, command.operands[1:]))
    if hazards.moves_a_branch(command):
        return [[*names[:1], permission.ANY_COMMIT]]
    return [[name, permission.ANY_BRANCH] for name in names]


def _for_path(path: str) -> list[str]:
    if ".git" in path.split("/"):
        return [permission.to_remove(path), permission.REPOSITORY]
    return permission.any_that_cover(path)


def permissions_in(command: Command) -> list[str]:
    """A person who types a command permits just that. It may have been put in lower case."""
    if command.operands in (["restore"], ["checkout"]):
        return []  # it is named, and not given
    if command.verb == "branch" and command.has_flag("d"):
        return list(map(permission.to_remove, command.operands[1:]))
    found = [each[0] for hazard in hazards.hazards(command) for each in needs(command, hazard)]
    if permission.to_remove(".") in found:
        found.append(permission.ALL_CHANGES)
    if command.verb == "reset" and command.operands[1:] and found:
        found.append(permission.ANY_COMMIT)
    return found
