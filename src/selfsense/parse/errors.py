"""How a call ended, read from its output: its error, and a signature that ignores times and ids."""

from __future__ import annotations

from selfsense.base.lists import contains_any, first_and_last
from selfsense.base.masking import excerpt
from selfsense.parse.call import Missing
from selfsense.parse.terms import signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.parse.shell import Command


ERROR_WORDS = (
    *("error", "fail", "fatal", "panic", "exception", "denied", "refused", "rejected"),
    *("not found", "no such", "cannot", "can't", "unable", "unknown", "invalid", "timed out"),
    *("assert", "expected", "missing", "conflict", "✗", "✕", "×"),
)
ERROR_OPENINGS = (
    *("error:", "error[", "fatal:", "panic:"),
    *("traceback (most recent", "npm err", "make: ***"),
)
PASSED_OPENINGS = ("✓", "✔", "ok ", "(pass)", "=== RUN")
PASSED_ENDINGS = (".Passed", " Passed", "Skipped", "... ok")
WAITING_WORDS = (
    *("pending", "in_progress", "in progress", "queued"),
    *("still running", "waiting", "not ready", "no new output"),
)
GAVE_UP = ("error", "timed out", "timeout")
EMPTY_ANSWERS = frozenset(
    ("", "[]", "{}", "null", "0", "(0 rows)", "no results", "no results found", "-- no entries --")
)
GOOD_TO_LACK = ("issue", "error", "problem", "vulnerab", "warning")
# A number after one of these changes from run to run, and shows no progress.
BEFORE_VOLATILE = frozenset(
    "pid process line port attempt try retry after in took at worker thread id job run".split()
)
TIME_UNITS = frozenset("ms s sec secs second seconds milliseconds min minutes".split())
SIZE_UNITS = ("tokens", "characters", "chars", "bytes", "lines")
TEMPORARY = ("/tmp", "/var/folders/", "\\temp\\", "/temp/", "tmp.")

COMPARED_LINES = 12  # the last ones, where a failure is summed up
SHORTEST_HEADLINE = 20  # a shorter line could come from anything
CHARACTERS_PER_DIGIT = 6  # a name with more digits than this allows is an id


def excerpt_line(line: str) -> str:
    return excerpt(line, 160)


def error_lines(lines: list[str]) -> list[str]:
    """The lines that say what went wrong, or failing that the last few."""
    telling = [
        line for line in lines if contains_any(line.lower(), ERROR_WORDS) and not says_passed(line)
    ]
    return telling or lines[-4:]


def says_passed(line: str) -> bool:
    """The name of a test or a hook may well hold a word like "error"."""
    return "PASS" in line or line.endswith(PASSED_ENDINGS) or line.startswith(PASSED_OPENINGS)


def opens_with_error(lines: list[str]) -> bool:
    return any(map(_opens_with_error, lines[:3] + lines[-COMPARED_LINES:]))


def _opens_with_error(line: str) -> bool:
    return line.lower().startswith(ERROR_OPENINGS)


def headline(telling: list[str]) -> str:
    """The last line that states an error: compilers, tracebacks and hooks all end on the point."""
    full = list(filter(_is_full_line, telling)) or telling
    stated = [line for line in full if "error:" in line.lower() or _opens_with_error(line)]
    failed_hooks = [line for line in full if line.endswith("..Failed")]
    return (failed_hooks or stated or full or [""])[-1]


def _is_full_line(line: str) -> bool:
    return len(line) >= SHORTEST_HEADLINE and not line.startswith(("hint:", "$ "))


def says_waiting(lines: list[str]) -> bool:
    if len(lines) > 30:
        return False
    words = [word for line in lines for word in line[:300].lower().split()]
    said = " ".join(word for word in words if "/" not in word)
    return contains_any(said, WAITING_WORDS) and not contains_any(said, GAVE_UP)


def futile_line(lines: list[str]) -> str:
    """A line in which a command that succeeded says that it did nothing."""
    for line in lines[-6:]:
        if len(line) <= 99 and _says_nothing_was_done(line.lower()):
            return line
    return ""


def _says_nothing_was_done(line: str) -> bool:
    if line.startswith("no ") and " found" in line:
        return not contains_any(line, GOOD_TO_LACK)
    return line.startswith("nothing ")


def is_nothing(output: str) -> bool:
    if len(output) > 79:
        return False
    return output.strip().lower().rstrip(".") in EMPTY_ANSWERS


def steady_signatures(lines: list[str], command: str = "") -> list[int]:
    """A quoted name counts, unless the error only repeats it from the command."""
    return sorted(
        {signature(_steady_line(line, command.lower())) for line in lines[-COMPARED_LINES:]}
    )


def _steady_line(line: str, command: str) -> str:
    words = line[:240].lower().replace("=", " ").split()
    words = [_unquoted(word, command) for word in words] if command else words
    kept = map(_steady_word, ["", *words], words, [*words[1:], ""])
    return " ".join(filter(None, kept))


def _unquoted(word: str, command: str) -> str:
    name = word.strip("'\"`,;.:()")
    return name if word[:1] in "'\"`" and name not in command else word


def _steady_word(before: str, word: str, after: str) -> str:
    """Small counts stay, for they show progress. Other numbers and temporary paths go."""
    bare = word.strip(",;.()")
    if len(bare) >= 6 and not bare.strip("0123456789abcdef"):
        return ""
    if bare.isalpha():
        return bare
    if bare.isdigit():
        return bare if _is_count(before.strip(":(["), bare, after.strip(",.)")) else ""
    if contains_any(word, TEMPORARY):
        return ""
    parts = bare.replace("(", ":").replace("[", ":").split(":")
    return ":".join(filter(_is_name, parts))


def _is_count(before: str, number: str, after: str) -> bool:
    if before in BEFORE_VOLATILE or before.isdigit() or after in TIME_UNITS:
        return False
    return len(number) <= 3 or after in SIZE_UNITS


def _is_name(part: str) -> bool:
    """`test_a.py` and `case_2` are names; `3.2s` and `9f3c1e` are not."""
    return part[:1].isalpha() and sum(map(str.isdigit, part)) * CHARACTERS_PER_DIGIT <= len(part)


# Which word of a command an error calls missing or unknown.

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
