"""Whether a call breaks a rule."""

from __future__ import annotations

import posixpath
import re
from functools import lru_cache

from selfsense.base.lists import contains_any
from selfsense.house_rules import globs
from selfsense.model.place import Place
from selfsense.readers.code.kinds import is_test_file
from selfsense.readers.paths import SCRATCH_FOLDERS, file_name, is_memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.house_rules.rule import HouseRule
    from selfsense.model.call import Call
    from selfsense.model.edit import Edit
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


def breach(rule: HouseRule, call: Call) -> str:
    """The path or the command that breaks it, or nothing."""
    if rule.has_secret:
        rule = rule.replace(pattern=rule.unmasked or rule.pattern)
    for edit in call.edits:
        if _edit_breaks(rule, edit, call.places.get(edit.path) or Place(inside=edit.path)):
            return edit.path
    if rule.kind in ("path", "content", "permission") or not call.command:
        return ""
    for command, place in _in_their_places(call):
        if not _binds(rule, place):
            continue
        if rule.kind in ("message", "subject"):
            is_broken = _message_breaks(rule, command, call.command)
        else:
            is_broken = _command_breaks(rule, command, place)
        if is_broken:
            return call.label
    return ""


@lru_cache(maxsize=1)  # each rule asks about the same call
def _in_their_places(call: Call) -> list[tuple[Command, Place]]:
    """Each command, with the branch that it will be on."""
    from selfsense.readers.shell.command import commands
    from selfsense.readers.shell.effects import branch_switched_to

    found = []
    switched: dict[str, str] = {}
    for command in commands(call.command):
        place = call.places.get(command.works_in()) or _likely_place(command.works_in(), call)
        found.append((command, place.replace(branch=switched.get(place.top, place.branch))))
        if branch := branch_switched_to(command):
            switched[place.top] = branch
    return found


def _likely_place(folder: str, call: Call) -> Place:
    """With no disk to ask, a branch is known only within the session's own folder."""
    if folder.startswith(("/", "~")) or contains_any(folder, ("..", "$", "worktree")):
        return Place(top=folder)
    return Place(branch=call.branch, inside=folder)


def _binds(rule: HouseRule, place: Place) -> bool:
    """A repository nested in the project has branches of its own."""
    if place.repository == "own" or not rule.is_local:
        return True
    return place.repository == "nested" and not rule.branches


def packages_added(call: Call) -> list[str]:
    """Their names, without versions."""
    from selfsense.readers.shell.command import commands

    adding = filter(_adds_a_dependency, commands(call.command))
    written = [word for command in adding for word in command.operands[1:]]
    for edit in call.edits:
        written += [line for line in edit.added.splitlines() if line not in edit.removed]
    names = [re.search(r"[a-zA-Z][\w/-]{0,80}", each) for each in written]
    return [name[0] for name in names if name and name[0] != "install"]


def _covers(rule: HouseRule, pattern: str, place: Place) -> bool:
    if pattern == TEST_FILES:
        return is_test_file(place.inside) and _binds(rule, place)
    if rule.base is None:
        is_outward = pattern.startswith(("/", "~", "../"))
        named = pattern.lstrip("~./") if is_outward else pattern
        path = (place.absolute if is_outward else "") or place.inside
        return globs.mentions(named, path) and (is_outward or _binds(rule, place))
    if pattern.startswith("/") and globs.covers(pattern, place.absolute):
        return True
    return globs.covers(pattern, place.inside, rule.base) and _binds(rule, place)


def _edit_breaks(rule: HouseRule, edit: Edit, place: Place) -> bool:
    names_it_in_full = rule.base is not None and rule.pattern.startswith("/")
    if edit.kind == "restore" or (
        place.inside.startswith(SCRATCH_FOLDERS) and not names_it_in_full
    ):
        return False
    if edit.is_generated and rule.base is None and rule.kind != "dependency":
        return False  # "do not edit it" asks for just that
    if rule.kind == "path":
        return _is_protected(rule, edit, place) and _is_of_its_kind(edit, rule)
    if rule.kind == "content":
        is_added = edit.added.count(rule.pattern) > edit.removed.count(rule.pattern)
        is_the_rule = file_name(edit.path).lower() == "harness.md"
        return is_added and not is_the_rule and _covers(rule, rule.within, place)
    is_added = rule.kind == "dependency" and edit.signs.get("dependency", 0) > 0
    return is_added and _binds(rule, place)


def _is_protected(rule: HouseRule, edit: Edit, place: Place) -> bool:
    if rule.pattern == ALL_FILES and (is_memory(edit.path) or edit.path.startswith("/")):
        return False
    if _covers(rule, rule.pattern, place):
        return True
    if edit.kind != "delete" or rule.base is None or not _binds(rule, place):
        return False
    return globs.lies_in(rule.pattern, place.inside, rule.base)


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


def _command_breaks(rule: HouseRule, command: Command, place: Place) -> bool:
    if any(flag in command.args for flag in HARMLESS_FLAGS):
        return False
    if rule.kind == "dependency":
        return _adds_a_dependency(command)
    if rule.kind == "stage":
        staged = [_within(place, path) for path in _staged(command)]
        return any(_covers(rule, rule.pattern, each) for each in staged)
    if not _is_that_command(rule, command) or _is_excused(rule, command):
        return False
    hit = _branches_hit(command, place.branch)
    return not rule.branches or any(_is_one_of(branch, rule.branches) for branch in hit)


def _is_one_of(branch: str, names: list[str]) -> bool:
    """A name may end in a star, as `release/*` does."""
    return bool(branch) and any(_starts_with([branch], [name]) for name in names)


def _within(folder: Place, path: str) -> Place:
    return folder.replace(inside=posixpath.normpath(posixpath.join(folder.inside, path)))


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
    if words == ["stash"] and operands[1:2] in (["pop"], ["apply"]):
        return False  # that is how a stash is undone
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
