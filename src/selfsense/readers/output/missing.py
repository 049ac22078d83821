"""Which word of a command an error calls missing or unknown."""

from __future__ import annotations

from selfsense.base.lists import contains_any, first_and_last
from selfsense.model.call import Missing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.shell.command import Command

NO_PROGRAM = ("command not found", ": not found", "is not recognized as")
NO_PATH = (
    *("no such file", "does not exist", "can't open"),
    *("cannot find", "not found", "no module named"),
)
UNKNOWN = ("unknown", "unrecognized", "unrecognised", "invalid", "illegal", "no such", "unexpected")
OPTION_NOUNS = ("command", "subcommand", "option", "flag", "argument", "switch", "choice", "task")
NO_OPTION = (
    *(f"{adjective} {noun}" for adjective in UNKNOWN for noun in OPTION_NOUNS),
    "is not a git command",
    "not a valid",
    "missing script",
    "no rule to make target",
    "provided but not defined",
    "script not found",
)
CUES = (*NO_PROGRAM, *NO_PATH, *NO_OPTION)
QUOTES = "'\"`‘’“”"


def missing_word(commands: list[Command], lines: list[str]) -> tuple[Missing, str] | None:
    """What is missing, and the line that says so."""
    read = first_and_last(lines, 12, 8)
    if not contains_any("\n".join(read).lower(), CUES):
        return None
    for line in read:
        if missing := _blamed_in(line[:300], commands):
            return missing, line
    return None


def _blamed_in(line: str, commands: list[Command]) -> Missing | None:
    lower = line.lower()
    if contains_any(lower, NO_PROGRAM) and (word := _blamed_program(line, commands)):
        return Missing(kind="program", word=word)
    if contains_any(lower, NO_OPTION) and (word := _blamed_option(line, commands)):
        return Missing(kind="option", word=word)
    if contains_any(lower, NO_PATH) and (word := _blamed_path(line, commands)):
        return Missing(kind="path", word=word)
    return None


def _words_of(line: str) -> list[str]:
    return [word.strip(QUOTES + ":,;()[]").rstrip(".").strip(QUOTES) for word in line.split()]


def _blamed_program(line: str, commands: list[Command]) -> str:
    if not _is_from_the_shell(line):
        return ""  # a program that says "not found" is speaking of something else
    named = _words_of(line)
    for command in commands:
        # What is missing may be a wrapper, as `python` is in `python -m pytest`.
        for word in (*command.spelled[:1], *command.words[:1]):
            if word in named:
                return word
    return ""


def _is_from_the_shell(line: str) -> bool:
    if "command not found" in line.lower():
        return True
    return "recognized" in line or line.endswith(": not found")


def _blamed_path(line: str, commands: list[Command]) -> str:
    named = _words_of(line)
    for command in commands:
        for word in command.words:
            ending = "/" + word.removeprefix("./")
            is_named = any(name == word or name.endswith(ending) for name in named)
            if is_named and _may_be_path(word, line):
                return word
    return ""


def _may_be_path(word: str, line: str) -> bool:
    if not word.strip("-."):
        return False
    return "/" in word or "." in word or f"'{word}'" in line


def _blamed_option(line: str, commands: list[Command]) -> str:
    """Of the arguments that the line names, a flag is likeliest, then a word that it quotes."""
    named = _words_of(line)
    arguments = [word for command in commands for word in command.args if word.strip("-.")]
    names = [word.partition("=")[0] for word in arguments]
    blamed = [name for name in names if name in named or name.lstrip("-") in named]

    def likelihood(name: str) -> tuple[bool, bool]:
        return name.startswith("-"), any(quote + name in line for quote in QUOTES)

    return max(blamed, key=likelihood, default="")
