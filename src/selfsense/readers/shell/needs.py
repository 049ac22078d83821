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
        return [_for_path(path) for path in hazards.deleted_paths(command)]
    if hazard == "discard" and (paths := [edit.path for edit in edits_by(command, "")]):
        return [[*permission.any_that_cover(path), permission.ALL_CHANGES] for path in paths]
    if hazard == "hard-reset" and command.verb == "clean":
        return [[permission.UNTRACKED, permission.ALL_CHANGES]]
    if hazard in ("discard", "hard-reset"):
        return [[permission.ALL_CHANGES]]
    if hazard == "drop-commits" and command.verb == "stash":
        return [[permission.ANY_STASH]]
    if hazard == "drop-commits" and hazards.moves_a_branch(command):
        return [[permission.to_remove("".join(command.operands[1:2])), permission.ANY_COMMIT]]
    if hazard == "lease-push":
        return [[hazard, "force-push"]]
    if hazard == "drop-commits":
        names = command.operands[1:]
        return [[permission.to_remove(name), permission.ANY_BRANCH] for name in names]
    if hazard == "drop-data":
        words = " ".join(command.args).split()
        return [[permission.ANY_DATA, *map(permission.to_remove, [command.program, *words])]]
    return [[hazard]]


def _for_path(path: str) -> list[str]:
    if ".git" in path.split("/"):
        return [permission.to_remove(path), permission.REPOSITORY]
    return permission.any_that_cover(path)


def permissions_in(command: Command) -> list[str]:
    """A person who types a command permits just that. It may have been put in lower case."""
    if command.verb in ("restore", "checkout") and not command.operands[1:]:
        return []  # it is named, and not given
    if command.verb == "branch" and command.has_flag("d"):
        return list(map(permission.to_remove, command.operands[1:]))
    found = [each[0] for hazard in hazards.hazards(command) for each in needs(command, hazard)]
    if permission.to_remove(".") in found:
        found.append(permission.ALL_CHANGES)
    if command.verb == "reset" and command.operands[1:] and found:
        found.append(permission.ANY_COMMIT)
    return found
