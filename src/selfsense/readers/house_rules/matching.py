"""Whether a call breaks a rule."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any
from selfsense.readers.code.kinds import is_test_file
from selfsense.readers.paths import SCRATCH_FOLDERS, file_name, is_memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.call import Call
    from selfsense.model.edit import Edit
    from selfsense.model.house_rule import HouseRule
    from selfsense.readers.shell.command import Command

ALL_FILES = "**"
TEST_FILES = "(tests)"
# With these, the command runs in the project's own environment, which is often what a rule wants.
ENVIRONMENTS = ("uv", "poetry", "pipenv", "pdm", "bundle", "docker", "mise")
SAME_FLAGS = (("-f", "--force"), ("-A", "--all"), ("-r", "-R", "--recursive"), ("-g", "--global"))
HARMLESS_FLAGS = ("--help", "--version", "--dry-run")
HARMLESS_VERBS = ("list", "show")
SUBJECT = r""" -[a-z]{0,3}m ?["'](?:\$\(cat <<.{1,20}\n\s{0,40})?([^$\n].{0,200})"""
CONVENTIONAL = r"[^\w\s]{0,4} ?[a-z]{2,12}(?:\(.{1,80}\))?!?: |Merge |Revert |fixup!|squash!"
ADDING = {
    **dict.fromkeys(("npm", "pnpm", "bun"), ("install", "i", "add")),
    **dict.fromkeys(("yarn", "uv", "poetry", "pdm", "cargo", "bundle", "dotnet"), ("add",)),
    **dict.fromkeys(("pip", "pip3", "gem"), ("install",)),
    "go": ("get",),
    "composer": ("require",),
}


def breach(rule: HouseRule, call: Call, branch: str) -> str:
    """The path or the command that breaks it, or nothing."""
    for edit in call.edits:
        if _edit_breaks(rule, edit):
            return edit.path
    if rule.kind in ("path", "content", "leave") or not call.command:
        return ""
    from selfsense.readers.shell.command import commands

    for command in commands(call.command):
        if rule.kind in ("message", "subject"):
            is_broken = _message_breaks(rule, command, call.command)
        else:
            is_broken = _command_breaks(rule, command, branch)
        if is_broken:
            return call.label
        branch = _branch_after(command, branch)
    return ""


def packages_added(call: Call) -> list[str]:
    """Their names, without versions."""
    from selfsense.readers.shell.command import commands

    adding = filter(_adds_a_dependency, commands(call.command))
    written = [word for command in adding for word in command.operands[1:]]
    for edit in call.edits:
        written += [line for line in edit.added.splitlines() if line not in edit.removed]
    names = [re.search(r"[a-zA-Z][\w/-]{0,80}", each) for each in written]
    return [name[0] for name in names if name and name[0] != "install"]


def is_under(path: str, pattern: str) -> bool:
    if pattern == TEST_FILES:
        return is_test_file(path)
    place = f"/{path.lower().strip('/')}/"
    pattern = pattern.lower().removeprefix("./").removeprefix("**/").removesuffix("**")
    pattern = pattern.removesuffix("/*").strip("/")
    if "*" not in pattern and "[" not in pattern:
        return not pattern or f"/{pattern}/" in place
    from fnmatch import fnmatchcase

    return fnmatchcase(place, f"*/{pattern.replace('**/', '*')}/*")


def _edit_breaks(rule: HouseRule, edit: Edit) -> bool:
    if edit.kind == "restore" or edit.path.startswith(SCRATCH_FOLDERS):
        return False
    if rule.kind == "path":
        is_aside = rule.pattern == ALL_FILES and (is_memory(edit.path) or edit.path.startswith("/"))
        return is_under(edit.path, rule.pattern) and not is_aside and _is_of_its_kind(edit, rule)
    if rule.kind == "content":
        is_added = edit.added.count(rule.pattern) > edit.removed.count(rule.pattern)
        return (
            is_added
            and is_under(edit.path, rule.within)
            and file_name(edit.path).lower() != "harness.md"
        )
    return rule.kind == "dependency" and edit.signs.get("dependency", 0) > 0


def _is_of_its_kind(edit: Edit, rule: HouseRule) -> bool:
    is_new = edit.kind != "delete" and bool(edit.added) and not edit.removed
    return rule.files == "any" or is_new == (rule.files == "new")


def _message_breaks(rule: HouseRule, command: Command, line: str) -> bool:
    """`line` is the whole shell line, since a message often stands in a heredoc."""
    is_commit = (command.program, command.verb) == ("git", "commit")
    if rule.kind == "message":
        is_pull_request = command.program == "gh" and command.operands[:2] == ["pr", "create"]
        return (is_commit or is_pull_request) and rule.pattern in line.lower()
    subject = re.search(SUBJECT, line.partition("commit")[2]) if is_commit else None
    return subject is not None and not re.match(CONVENTIONAL, subject[1])


def _command_breaks(rule: HouseRule, command: Command, branch: str) -> bool:
    if any(flag in command.args for flag in HARMLESS_FLAGS):
        return False
    if rule.kind == "dependency":
        return _adds_a_dependency(command)
    if rule.kind == "stage":
        return any(is_under(path, rule.pattern) for path in _staged(command))
    if not _is_that_command(rule, command) or _is_excused(rule, command):
        return False
    return not rule.branches or not set(rule.branches).isdisjoint(_branches_hit(command, branch))


def _staged(command: Command) -> list[str]:
    if command.program != "git" or command.verb not in ("add", "commit"):
        return []
    return [word for word in command.operands[1:] if " " not in word]  # with one, it is a message


def _is_excused(rule: HouseRule, command: Command) -> bool:
    given = [each for each in rule.unless if each in command.settings or _has_flag(command, each)]
    return bool(given) and given == rule.unless


def _adds_a_dependency(command: Command) -> bool:
    operands = command.operands[1:] if command.verb == "pip" else command.operands
    verbs = ADDING.get("pip" if command.verb == "pip" else command.program, ())
    if not operands[1:] or operands[0] not in verbs:
        return False
    if command.has_flag("regU", "--global", "--upgrade") or command.spelled[0].startswith("/tmp/"):
        return False
    return not operands[1].startswith(".")


def _is_that_command(rule: HouseRule, command: Command) -> bool:
    program, *rest = rule.pattern.split()
    if program.startswith("-"):
        return command.program not in ("echo", "grep", "rg") and _has_flags(
            command, [program, *rest]
        )
    if ":" in program and not rest:
        return program in command.operands[:3] and command.program not in ("grep", "rg", "echo")
    if command.spelled[0] in ENVIRONMENTS and command.spelled[0] != program:
        return False
    if program in command.spelled[: -len(command.words)]:  # a wrapper, such as `sudo` or `npx`
        return _starts_with(command.spelled[command.spelled.index(program) + 1 :], rest)
    is_in_an_environment = "venv/" in command.spelled[0] and "/" not in program
    if command.program != file_name(program) or is_in_an_environment:
        return False
    if rule.exact:
        return command.args == rest
    return _has_arguments(command, rest)


def _has_arguments(command: Command, wanted: list[str]) -> bool:
    words = [word for word in wanted if not word.startswith("-") and word != "run"]
    operands = [word for word in command.operands if word != "run"]
    if operands[len(words) :][:1] and operands[len(words)] in HARMLESS_VERBS:
        return False
    flags = [word for word in wanted if word.startswith("-")]
    return _starts_with(operands, words) and _has_flags(command, flags)


def _starts_with(words: list[str], opening: list[str]) -> bool:
    if len(words) < len(opening):
        return False
    pairs = zip(words, opening, strict=False)
    return all(
        word == wanted or ("*" in wanted and word.startswith(wanted.partition("*")[0]))
        for word, wanted in pairs
    )


def _has_flags(command: Command, flags: list[str]) -> bool:
    single = [f"-{letter}" for flag in flags if flag[1:].isalpha() for letter in flag[1:]]
    long = [flag for flag in flags if not flag[1:].isalpha()]
    return all(_has_flag(command, flag) for flag in single + long)


def _has_flag(command: Command, flag: str) -> bool:
    from selfsense.readers.shell.hazards import hazards

    implied = {"--no-verify": "skip-hooks", "--force": "force-push", "-f": "force-push"}.get(flag)
    if implied and implied in hazards(command):
        return True
    same = next((group for group in SAME_FLAGS if flag in group), (flag,))
    letters = "".join(each[1] for each in same if not each.startswith("--"))
    return command.has_flag(letters) or any(word.partition("=")[0] in same for word in command.args)


def _branches_hit(command: Command, current: str) -> list[str]:
    """Where a commit or a merge lands, or where a push goes."""
    if command.verb != "push" or not command.operands[2:]:
        return [] if "--tags" in command.args else [current]
    targets = [spec.rpartition(":")[2].lstrip("+") for spec in command.operands[2:]]
    return [current if name == "HEAD" else name.removeprefix("refs/heads/") for name in targets]


def _branch_after(command: Command, branch: str) -> str:
    if command.program == "cd" and command.verb != ".":
        return (
            ""
            if contains_any(command.verb, ("..", "worktree")) or command.verb.startswith("/")
            else branch
        )
    switches = command.program == "git" and command.verb in ("checkout", "switch")
    if switches and command.operands[1:] and "--" not in command.args:
        return command.operands[1]
    return branch
