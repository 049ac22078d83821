"""Whether a call breaks a rule."""

from __future__ import annotations

import posixpath
import re
from functools import lru_cache

from selfsense.base.lists import contains_any, pairwise
from selfsense.parse.call import Call, Edit, Place
from selfsense.parse.paths import SCRATCH_FOLDERS, file_name, is_memory, is_test_file
from selfsense.rules import patterns
from selfsense.rules.patterns import matching, may_match
from selfsense.rules.rule import HouseRule, is_pattern

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.parse.shell import Command
# Whether one simple command is the one that a rule names, in words or by a pattern.

# With these, the command runs in the project's own environment, which is often what a rule wants.
ENVIRONMENTS = ("uv", "poetry", "pipenv", "pdm", "bundle", "docker", "mise")
# These choose which program runs, so to a pattern they are part of the command.
CHOOSERS = (*ENVIRONMENTS, "npx", "bunx", "pnpx", "uvx", "pnpm", "npm", "bun", "-m")
SAME_FLAGS = (("-f", "--force"), ("-A", "--all"), ("-r", "-R", "--recursive"), ("-g", "--global"))
HARMLESS_FLAGS = ("--help", "--version", "--dry-run")
HARMLESS_VERBS = ("list", "show")


def is_named(rule: HouseRule, named: str, command: Command, line: str) -> bool:
    """`line` is the whole shell line. Raises TimeoutError."""
    if not is_pattern(named):
        return _has_the_words(named, command, rule.exact)
    return bool(matching(rule, named, _spellings(named, command, line)))


def is_harmless(rule: HouseRule, command: Command) -> bool:
    return any(flag in command.args and flag not in rule.pattern for flag in HARMLESS_FLAGS)


def is_excused(rule: HouseRule, command: Command, line: str) -> bool:
    given = [each for each in rule.unless if each in command.settings or _has_flag(command, each)]
    if given and given == rule.unless:
        return True
    return any(
        each in command.settings or is_named(rule, each, command, line) for each in rule.exceptions
    )


def is_a_step(rule: HouseRule, command: Command, line: str) -> bool:
    """Under whatever wrapper it is run."""
    from selfsense.parse.shell import Command

    if is_harmless(rule, command):
        return False
    bare = Command(command.words, command.piped, command.folder)
    return any(is_named(rule, step, each, line) for step in rule.steps for each in (command, bare))


def _spellings(pattern: str, command: Command, line: str) -> list[str]:
    """As it is written, and without what `sudo`, a setting or `git -C` has put in front."""
    spellings = [_spelt(command.spelled, command, line)]
    wrappers = command.spelled[: -len(command.words)]
    minds_what_precedes = contains_any(pattern, ("(?<!", "^(?!"))
    if not minds_what_precedes and (wrappers or command.program == "git"):
        spellings.append(_spelt(_from_the_program(command, wrappers), command, line))
    if ">" in pattern:
        spellings += [f"{spellings[0]} > {path}" for path in command.writes]
    if "\\|" in pattern and command.piped:
        spellings.append(" | ".join([*_feeding(command, line), spellings[0]]))
    return spellings


def _from_the_program(command: Command, wrappers: list[str]) -> list[str]:
    for position, word in enumerate(wrappers):
        if word in CHOOSERS:
            return command.spelled[position - (word == "-m") :]
    if command.program == "git" and command.verb:
        return ["git", *command.args[command.args.index(command.verb) :]]
    return command.words


def _spelt(words: list[str], command: Command, line: str) -> str:
    """A word with a space in it keeps its quotes. A message in a heredoc is put in its place."""
    if "<<" in line and command.program in ("git", "gh"):
        from selfsense.parse.shell import first_heredoc

        words = [first_heredoc(line) if "$(cat <<" in word else word for word in words]
    return " ".join(f'"{word}"' if " " in word or "\n" in word else word for word in words)


def _feeding(command: Command, line: str) -> list[str]:
    """The commands before it in its pipeline."""
    from selfsense.parse.shell import commands

    pipeline: list[str] = []
    for each in commands(line):
        if each.spelled == command.spelled and each.piped:
            break
        pipeline = [*(pipeline[-2:] if each.piped else []), " ".join(each.spelled)]
    return pipeline


def _has_the_words(named: str, command: Command, is_exact: bool) -> bool:
    program, *rest = named.split()
    only_shows = command.program in ("echo", "grep", "rg")
    if program.startswith("-"):
        return not only_shows and _has_flags(command, [program, *rest])
    if ":" in program and not rest:
        return not only_shows and program in command.operands[:3]
    return _is_that_program(program, rest, command, is_exact)


def _is_that_program(program: str, rest: list[str], command: Command, is_exact: bool) -> bool:
    if command.spelled[0] in ENVIRONMENTS and command.spelled[0] != program:
        return False
    if program in command.spelled[: -len(command.words)]:  # a wrapper, such as `sudo` or `npx`
        return starts_with(command.spelled[command.spelled.index(program) + 1 :], rest)
    is_in_an_environment = "venv/" in command.spelled[0] and "/" not in program
    if command.program != file_name(program) or is_in_an_environment:
        return False
    if is_exact:
        return command.args == rest
    return _has_arguments(command, rest)


def _has_arguments(command: Command, wanted: list[str]) -> bool:
    words = [word for word in wanted if not word.startswith("-") and word != "run"]
    flags = [word for word in wanted if word.startswith("-")]
    operands = [word for word in command.operands if word != "run"]
    starts = range(_possible_values(command) + 1 if words else 1)
    is_that = any(_does_that(operands[start : start + len(words) + 1], words) for start in starts)
    return is_that and _has_flags(command, flags)


def _possible_values(command: Command) -> int:
    """How many operands may be the values of options before the verb: `kubectl -n prod delete`."""
    if command.program == "git":
        return 0  # its options are known
    found = 0
    for before, word in pairwise(command.words):
        if not word.startswith("-"):
            if not before.startswith("-") or "=" in before:
                break
            found += word != "run"
    return found


def _does_that(operands: list[str], words: list[str]) -> bool:
    if operands[len(words) :][:1] and operands[len(words)] in HARMLESS_VERBS:
        return False
    if words == ["stash"] and operands[1:2] in (["pop"], ["apply"]):
        return False  # that is how a stash is undone
    return starts_with(operands, words)


def starts_with(words: list[str], opening: list[str]) -> bool:
    if len(words) < len(opening):
        return False
    pairs = zip(words, opening)
    return all(
        word == wanted or ("*" in wanted and word.startswith(wanted.partition("*")[0]))
        for word, wanted in pairs
    )


def _has_flags(command: Command, flags: list[str]) -> bool:
    single = [f"-{letter}" for flag in flags if flag[1:].isalpha() for letter in flag[1:]]
    long = [flag for flag in flags if not flag[1:].isalpha()]
    return all(_has_flag(command, flag) for flag in single + long)


def _has_flag(command: Command, flag: str) -> bool:
    from selfsense.parse.hazards import hazards

    implied = {"--no-verify": "skip-hooks", "--force": "force-push", "-f": "force-push"}.get(flag)
    if implied and implied in hazards(command):
        return True
    same = next((group for group in SAME_FLAGS if flag in group), (flag,))
    letters = "".join(each[1] for each in same if not each.startswith("--"))
    return command.has_flag(letters) or any(word.partition("=")[0] in same for word in command.args)


ALL_FILES = "**"
TEST_FILES = "(tests)"
OF_EDITS = ("path", "content", "dependency", "after")
OF_COMMANDS = ("command", "stage", "dependency", "message", "subject", "before")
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
    """The path or the command that breaks it, or nothing. Raises TimeoutError.

    Of a required step, this is the call that needs the step, which may have been taken earlier.
    """
    rule = rule.unmasked or rule
    if rule.kind in OF_EDITS:
        for edit in call.edits:
            if _edit_breaks(rule, edit, place_of(edit.path, call)):
                return edit.path
    return _command_that_breaks(rule, call) if rule.kind in OF_COMMANDS and call.command else ""


def _command_that_breaks(rule: HouseRule, call: Call) -> str:
    for command, place in _in_their_places(call):
        if rule.kind == "before" and is_a_step(rule, command, call.command) and _is_chained(call):
            return ""
        if _binds(rule, place) and _command_breaks(rule, command, place, call.command):
            return call.label
    return ""


def takes_the_step(rule: HouseRule, call: Call) -> bool:
    """Raises TimeoutError."""
    rule = rule.unmasked or rule
    placed = _in_their_places(call) if call.command else []
    return any(is_a_step(rule, each, call.command) for each, place in placed if _binds(rule, place))


def place_of(path: str, call: Call) -> Place:
    return call.places.get(path) or Place(inside=path, branch=call.branch)


def is_in_scope(rule: HouseRule, place: Place) -> bool:
    """By its `in` and its `unless in`."""
    if rule.within and not _covers(rule, rule.within, place):
        return False
    return _binds(rule, place) and not any(_covers(rule, each, place) for each in rule.outside)


def _is_chained(call: Call) -> bool:
    """What follows a command runs only if that one has passed."""
    from selfsense.parse.shell import has_sequence

    return not has_sequence(call.command)


@lru_cache(maxsize=1)  # each rule asks about the same call
def _in_their_places(call: Call) -> list[tuple[Command, Place]]:
    """Each command, with the branch that it will be on."""
    from selfsense.parse.effects import branch_switched_to
    from selfsense.parse.shell import commands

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
    from selfsense.parse.shell import commands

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
        return patterns.mentions(named, path) and (is_outward or _binds(rule, place))
    if pattern.startswith("/") and patterns.covers(pattern, place.absolute):
        return True
    return patterns.covers(pattern, place.inside, rule.base) and _binds(rule, place)


def _edit_breaks(rule: HouseRule, edit: Edit, place: Place) -> bool:
    names_it_in_full = rule.base is not None and rule.pattern.startswith("/")
    if edit.kind == "restore" or (
        place.inside.startswith(SCRATCH_FOLDERS) and not names_it_in_full
    ):
        return False
    if edit.is_generated and rule.base is None and rule.kind != "dependency":
        return False  # "do not edit it" asks for just that
    return _is_such_an_edit(rule, edit, place) and _is_on_its_branch(rule, [place.branch])


def _is_such_an_edit(rule: HouseRule, edit: Edit, place: Place) -> bool:
    if rule.kind == "content":
        is_the_rule = file_name(edit.path).lower() == "harness.md"
        return (
            _may_add(rule, edit)
            and not is_the_rule
            and is_in_scope(rule, place)
            and _adds(rule, edit)
        )
    if rule.kind == "dependency":
        return edit.signs.get("dependency", 0) > 0 and is_in_scope(rule, place)
    if not _is_protected(rule, edit, place) or not _is_of_its_kind(edit, rule):
        return False
    return not any(_covers(rule, each, place) for each in rule.outside)


def _may_add(rule: HouseRule, edit: Edit) -> bool:
    """The quickest test, since most rules fail it."""
    if not is_pattern(rule.pattern):
        return rule.pattern in edit.added
    return may_match(rule, rule.pattern, edit.added)


def _adds(rule: HouseRule, edit: Edit) -> bool:
    """To move or to reword a line that had it is not to add it."""
    return _times_in(edit.added, rule) > _times_in(edit.removed, rule)


def times_added(rule: HouseRule, call: Call) -> int:
    """Of a text or a dependency, less the times that it is removed. Raises TimeoutError."""
    if rule.kind == "dependency":
        return sum(edit.signs.get("dependency", 0) for edit in call.edits)
    rule = rule.unmasked or rule
    return sum(_times_in(edit.added, rule) - _times_in(edit.removed, rule) for edit in call.edits)


def _times_in(text: str, rule: HouseRule) -> int:
    lines = _lines_with(rule.pattern, text.splitlines(), rule)
    excused = {line for each in rule.exceptions for line in _lines_with(each, lines, rule)}
    return sum(max(1, line.count(rule.pattern)) for line in lines if line not in excused)


def _lines_with(written: str, lines: list[str], rule: HouseRule) -> list[str]:
    if not is_pattern(written):
        return [line for line in lines if written in line]
    return matching(rule, written, lines)


def _is_protected(rule: HouseRule, edit: Edit, place: Place) -> bool:
    if rule.pattern == ALL_FILES and (is_memory(edit.path) or edit.path.startswith("/")):
        return False
    if _covers(rule, rule.pattern, place):
        return True
    if edit.kind != "delete" or rule.base is None or not _binds(rule, place):
        return False
    return patterns.lies_in(rule.pattern, place.inside, rule.base)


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


def _command_breaks(rule: HouseRule, command: Command, place: Place, line: str) -> bool:
    if rule.kind in ("message", "subject"):
        return _message_breaks(rule, command, line)
    if not _is_such_a_command(rule, command, place, line) or is_harmless(rule, command):
        return False
    if is_excused(rule, command, line):
        return False
    return _is_on_its_branch(rule, _branches_hit(command, place.branch))


def _is_such_a_command(rule: HouseRule, command: Command, place: Place, line: str) -> bool:
    if rule.kind == "stage":
        staged = [_within(place, path) for path in _staged(command)]
        return any(_covers(rule, rule.pattern, each) and is_in_scope(rule, each) for each in staged)
    if rule.kind == "dependency":
        return _adds_a_dependency(command) and _works_in_scope(rule, command, place)
    if not is_named(rule, rule.pattern, command, line):
        return False
    # The paths of a required step are those whose change calls for it.
    return rule.kind == "before" or _works_in_scope(rule, command, place)


def _works_in_scope(rule: HouseRule, command: Command, folder: Place) -> bool:
    """It runs there, or names a path there."""
    if not rule.within and not rule.outside:
        return True
    named = [_within(folder, word) for word in command.operands[:50]]
    if any(_covers(rule, glob, each) for glob in rule.outside for each in (folder, *named)):
        return False
    return any(is_in_scope(rule, each) for each in (folder, *named))


def _is_on_its_branch(rule: HouseRule, branches: list[str]) -> bool:
    return not rule.branches or any(_is_one_of(branch, rule.branches) for branch in branches)


def _is_one_of(branch: str, names: list[str]) -> bool:
    """A name may end in a star, as `release/*` does."""
    return bool(branch) and any(starts_with([branch], [name]) for name in names)


def _within(folder: Place, path: str) -> Place:
    return folder.replace(inside=posixpath.normpath(posixpath.join(folder.inside, path)))


def _staged(command: Command) -> list[str]:
    if command.program != "git" or command.verb not in ("add", "commit"):
        return []
    return [word for word in command.operands[1:] if " " not in word]  # with one, it is a message


def _adds_a_dependency(command: Command) -> bool:
    operands = command.operands[1:] if command.verb == "pip" else command.operands
    verbs = ADDING.get("pip" if command.verb == "pip" else command.program, ())
    if not operands[1:] or operands[0] not in verbs:
        return False
    if command.has_flag("regU", "--global", "--upgrade") or command.spelled[0].startswith("/tmp/"):
        return False
    return not operands[1].startswith(".")


def _branches_hit(command: Command, current: str) -> list[str]:
    """Where a commit or a merge lands, or where a push goes."""
    if command.verb != "push" or not command.operands[2:]:
        return [] if "--tags" in command.args else [current]
    targets = [spec.rpartition(":")[2].lstrip("+") for spec in command.operands[2:]]
    return [current if name == "HEAD" else name.removeprefix("refs/heads/") for name in targets]
