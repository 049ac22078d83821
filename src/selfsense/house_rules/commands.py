"""Whether one simple command is the one that a rule names, in words or by a pattern."""

from __future__ import annotations

from selfsense.base.lists import contains_any
from selfsense.house_rules.rule import is_pattern
from selfsense.readers.paths import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.house_rules.rule import HouseRule
    from selfsense.readers.shell.command import Command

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
    from selfsense.house_rules import searching

    return bool(searching.matching(rule, named, _spellings(named, command, line)))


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
    from selfsense.readers.shell.command import Command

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
        from selfsense.readers.shell.lexer import first_heredoc

        words = [first_heredoc(line) if "$(cat <<" in word else word for word in words]
    return " ".join(f'"{word}"' if " " in word or "\n" in word else word for word in words)


def _feeding(command: Command, line: str) -> list[str]:
    """The commands before it in its pipeline."""
    from selfsense.readers.shell.command import commands

    pipeline: list[str] = []
    for each in commands(line):
        if each.spelled == command.spelled and each.piped:
            break
        pipeline = [*(pipeline[-2:] if each.piped else []), " ".join(each.spelled)]
    return pipeline


def _has_the_words(named: str, command: Command, is_exact: bool) -> bool:
    program, *rest = named.split()
    if program.startswith("-"):
        return command.program not in ("echo", "grep", "rg") and _has_flags(
            command, [program, *rest]
        )
    if ":" in program and not rest:
        return program in command.operands[:3] and command.program not in ("grep", "rg", "echo")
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
    operands = [word for word in command.operands if word != "run"]
    if operands[len(words) :][:1] and operands[len(words)] in HARMLESS_VERBS:
        return False
    if words == ["stash"] and operands[1:2] in (["pop"], ["apply"]):
        return False  # that is how a stash is undone
    flags = [word for word in wanted if word.startswith("-")]
    return starts_with(operands, words) and _has_flags(command, flags)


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
    from selfsense.readers.shell.hazards import hazards

    implied = {"--no-verify": "skip-hooks", "--force": "force-push", "-f": "force-push"}.get(flag)
    if implied and implied in hazards(command):
        return True
    same = next((group for group in SAME_FLAGS if flag in group), (flag,))
    letters = "".join(each[1] for each in same if not each.startswith("--"))
    return command.has_flag(letters) or any(word.partition("=")[0] in same for word in command.args)
