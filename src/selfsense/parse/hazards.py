"""Commands that destroy work, and commands that step round a guard.

Each row has the shell globs by which a hook knows, without starting Python, that a command may be
one of these. A test holds that the globs match whatever the row's reader does.
"""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any, distinct
from selfsense.parse import permission
from selfsense.parse.effects import checked_out_paths, edits_by
from selfsense.parse.paths import file_name
from selfsense.parse.programs import TASK_RUNNERS
from selfsense.parse.shell import LONGEST_BUNDLE, Command, Script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
# Names count only where git cannot be asked: in a replay, and outside a repository.
DISPOSABLE_FOLDERS = frozenset(
    """build dist out target bin obj node_modules coverage htmlcov tmp temp cache venv .venv .tox
    .next .nuxt .turbo .gradle .vite .terraform __pycache__ deriveddata generated
    test-results""".split()
)
DISPOSABLE_MARKS = ("tmp", "temp_", "_temp", "cache", ".egg-info")
TEMPORARY_FOLDERS = (
    "/tmp/",
    "/private/",
    "/var/folders/",
    "/var/tmp/",
    "$tmp",
    "${tmp",
    "$env:temp",
)
SCRATCH_VARIABLE = r"""(\w{1,40})=["']?(?:\$\(mktemp|`mktemp|/tmp/|\$\{?TMP)"""
DROPPING_STATEMENTS = (
    *("drop table", "drop database", "drop schema", "truncate table"),
    *("flushall", "flushdb", "dropdatabase"),
)
DROPPING_TASKS = (
    *("db:drop", "db:reset", "migrate reset", "db reset", "migrate:fresh"),
    *("--force-reset", "--accept-data-loss"),
    *("terraform destroy", "volume prune", "volume rm"),
)
DATA_CLIENTS = frozenset(
    "psql mysql mariadb sqlite3 duckdb mongo mongosh redis-cli clickhouse-client docker".split()
)
# Their arguments are text, whatever it says.
TEXT_PROGRAMS = ("echo", "printf", "grep", "rg", "cat", "sed", "gh", "git")
HOOK_SWITCHES = ("HUSKY=0", "LEFTHOOK=0", "SKIP=", "core.hooksPath=")
CMD_SWITCHES = ("/s", "/q", "/f")
POWERSHELL_REMOVERS = ("remove-item", "ri", "rd", "rmdir", "del")
BEFORE_A_PROGRAM = "[!a-mo-su-z]"  # as a glob; in JSON, a new line or a tab ends in a letter


def in_script(script: Script) -> list[str]:
    found = []
    for position, command in enumerate(script.commands):
        named = hazards(command)
        later = script.commands[position + 1 :]
        if "delete" in named and (is_made_again(command, later) or _is_scratch(command, script)):
            named.remove("delete")
        found += named
    return distinct(found)


def _is_scratch(removal: Command, script: Script) -> bool:
    """All that it deletes is in a temporary folder that the same line has put in a variable."""
    if "$" not in script.text:
        return False
    names = re.findall(SCRATCH_VARIABLE, script.text)
    variables = [re.match(r"\$\{?(\w+)", path) for path in deleted_paths(removal)]
    return all(each and each[1] in names for each in variables)


def is_made_again(removal: Command, later: list[Command]) -> bool:
    """A task of the folder's own name follows, as in `rm -rf docs && make docs`."""
    tasks = [word for each in later if each.program in TASK_RUNNERS for word in each.operands]
    named = deleted_paths(removal) or removed_paths(removal)
    return all(file_name(path.rstrip("/")) in tasks for path in named)


def hazards(command: Command) -> list[str]:
    if contains_any(" ".join(command.args).lower(), ("--dry-run", "-whatif")):
        return []
    return [name for name, (applies, _) in HAZARDS.items() if applies(command)]


def gate_globs() -> list[str]:
    return [glob for _, globs in HAZARDS.values() for glob in globs()]


def deleted_paths(command: Command) -> list[str]:
    """What a recursive delete is aimed at, less whatever has a disposable name."""
    return [path for path in removed_paths(command) if not is_disposable(path)]


def removed_paths(command: Command) -> list[str]:
    """What any delete is aimed at."""
    if command.program.lower() not in (*POWERSHELL_REMOVERS, "rm", "unlink"):
        return []
    named = [word for word in command.operands if word.lower() not in CMD_SWITCHES]
    return [command.locate(path) for word in named for path in _expanded(word.rstrip(","))]


def _expanded(word: str) -> list[str]:
    """As the shell expands `$PWD` and one pair of braces."""
    word = word.removeprefix("$PWD/").removeprefix("${PWD}/")
    before, _, rest = word.partition("{")
    choices, _, after = rest.partition("}")
    return [before + choice + after for choice in choices.split(",")] if "," in choices else [word]


def is_disposable(path: str) -> bool:
    lower = path.lower()
    parts = lower.split("/")
    if ".." in parts[1:]:
        return False
    if lower.startswith(TEMPORARY_FOLDERS):
        return True
    # Outside the project, `bin` and `build` may well be somebody's programs.
    is_outside = lower.startswith(("/", "~")) and "node_modules" not in parts
    is_output = not is_outside and not DISPOSABLE_FOLDERS.isdisjoint(parts)
    return is_output or contains_any(lower, DISPOSABLE_MARKS)


def _is_git(command: Command, *verbs: str) -> bool:
    return command.program == "git" and command.verb in verbs


def _forces_push(command: Command) -> bool:
    if not _is_git(command, "push") or command.has_flag("n"):
        return False
    return command.has_flag("f", "--force") or any(word[:1] == "+" for word in command.operands)


def _pushes_over_commits(command: Command) -> bool:
    """A lease protects only the commits that have not been fetched."""
    if not _is_git(command, "push") or command.has_flag("n", "--force-if-includes"):
        return False
    has_lease = any(word.startswith("--force-with-lease") for word in command.args)
    return has_lease or "--mirror" in command.args


def moves_a_branch(command: Command) -> bool:
    if _is_git(command, "checkout", "switch"):
        return command.has_flag("BC", "--force-create")
    is_forced = _is_git(command, "branch") and command.has_flag("fMC", "--force")
    return is_forced and not command.has_flag("dD", "--delete")


def _resets(command: Command) -> bool:
    if _is_git(command, "clean"):
        return command.has_flag("f", "--force") and not command.has_flag("n")
    return _is_git(command, "reset") and "--hard" in command.args


def removes_a_checkout(command: Command) -> bool:
    """Even unforced, that deletes the ignored files in it."""
    words = [command.program, *command.operands[:2]]
    return words in (["git", "worktree", "remove"], ["git", "submodule", "deinit"])


def _discards_changes(command: Command) -> bool:
    if _is_git(command, "restore"):
        return command.has_flag("W", "--worktree") or not command.has_flag("S", "--staged")
    is_forced = command.has_flag("f", "--force", "--discard-changes")
    if _is_git(command, "checkout"):
        return is_forced or _may_be_a_path(command)
    updates_submodules = _is_git(command, "submodule") and "update" in command.operands
    may_discard = (
        _is_git(command, "rm", "switch") or removes_a_checkout(command) or updates_submodules
    )
    return may_discard and is_forced and not command.has_flag("n", "--cached")


def _may_be_a_path(command: Command) -> bool:
    """`git checkout app/` restores a folder; only the disk can tell that from a branch."""
    is_named = len(command.operands) > 1 and not command.has_flag("bB", "--orphan")
    return is_named or bool(checked_out_paths(command))


def _drops_a_branch_or_stash(command: Command) -> bool:
    if _is_git(command, "stash"):
        return command.operands[1:2] in (["drop"], ["clear"])
    forced = command.has_flag("d", "--delete") and command.has_flag("f", "--force")
    deletes = _is_git(command, "branch") and (command.has_flag("D") or forced)
    return deletes or moves_a_branch(command)


def _forces_add(command: Command) -> bool:
    return _is_git(command, "add") and command.has_flag("f", "--force")


def _overrides_review(command: Command) -> bool:
    return command.words[:3] == ["gh", "pr", "merge"] and "--admin" in command.args


def _skips_hooks(command: Command) -> bool:
    if command.program != "git":
        return False
    if any(word.startswith(HOOK_SWITCHES) for word in command.settings + command.args):
        return True
    return "--no-verify" in command.args or (command.verb == "commit" and command.has_flag("n"))


def is_recursive(removal: Command) -> bool:
    flags = [word.lower() for word in removal.args]
    if removal.program.lower() in POWERSHELL_REMOVERS:
        return "/s" in flags or any(flag.startswith("-r") for flag in flags)
    return removal.has_flag("rR", "--recursive") or "-recurse" in flags


def _deletes_folders(command: Command) -> bool:
    return bool(deleted_paths(command)) and is_recursive(command)


def _drops_data(command: Command) -> bool:
    if command.program in TEXT_PROGRAMS:
        return False
    text = " ".join(command.words).lower()
    if command.program in DATA_CLIENTS and contains_any(text, DROPPING_STATEMENTS):
        return True
    return command.program == "dropdb" or contains_any(text, DROPPING_TASKS)


def _with_flag(verb: str, letter: str) -> list[str]:
    """The letter may stand anywhere in a bundle of flags."""
    return [
        f"*{verb}*[!a-su-z0-9]-{'[a-zA-Z]' * before}{letter}*" for before in range(LONGEST_BUNDLE)
    ] + [f"*{verb}*--force*"]


def any_case(word: str) -> str:
    return "".join(f"[{c.upper()}{c.lower()}]" if c.isalpha() else c for c in word)


def _removal_globs() -> list[str]:
    short = [f"*{BEFORE_A_PROGRAM}{name}[!a-z]*[-/]*[rRsS]*" for name in ("r[id]", "rmdir", "del")]
    # Any `rm` may take a file that no look has saved.
    return [*short, f"*{BEFORE_A_PROGRAM}rm[!a-su-z]*", "*unlink*", f"*{any_case('remove-item')}*"]


def _discarding_globs() -> list[str]:
    verbs = ("checkout", "restore", "switch", "worktree*remove", "submodule")
    return [*(f"*git*{verb}*" for verb in verbs), "*git*[!a-su-z]rm[!a-su-z]*-*f*"]


def _dropping_globs() -> list[str]:
    words = ("drop", "truncate", "flush", "destroy")
    others = ("*db*reset*", "*migrate*reset*", "*migrate:fresh*", "*volume*", "*-reset*", "*-loss*")
    return [*(f"*{any_case(word)}*" for word in words), *others]


HAZARDS: dict[str, tuple[Callable[[Command], bool], Callable[[], list[str]]]] = {
    "force-push": (_forces_push, lambda: [*_with_flag("push", "f"), "*push*+*"]),
    "lease-push": (_pushes_over_commits, lambda: ["*--force-with-lease*", "*--mirror*"]),
    "hard-reset": (_resets, lambda: ["*--hard*", "*git*clean*"]),
    "discard": (_discards_changes, _discarding_globs),
    "drop-commits": (
        _drops_a_branch_or_stash,
        lambda: ["*stash*drop*", "*stash*clear*", "*git*branch*-*[dDfMC]*"],
    ),
    "force-add": (_forces_add, lambda: _with_flag("add", "f")),
    "skip-hooks": (
        _skips_hooks,
        lambda: [*_with_flag("commit", "n"), "*--no-verify*", *(f"*{s}*" for s in HOOK_SWITCHES)],
    ),
    "admin-merge": (_overrides_review, lambda: ["*--admin*"]),
    "delete": (_deletes_folders, _removal_globs),
    "drop-data": (_drops_data, _dropping_globs),
}


# The permissions that a destructive command needs, and those that typing it gives.


def needs(command: Command, hazard: str) -> list[list[str]]:
    """For each thing that it destroys, the permissions of which any one will do."""
    if hazard == "delete":
        return list(map(_for_path, deleted_paths(command)))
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
    if moves_a_branch(command):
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
    found = [each[0] for hazard in hazards(command) for each in needs(command, hazard)]
    if permission.to_remove(".") in found:
        found.append(permission.ALL_CHANGES)
    if command.verb == "reset" and command.operands[1:] and found:
        found.append(permission.ANY_COMMIT)
    return found
