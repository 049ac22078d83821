"""Which word of a command an error calls missing or unknown."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.text.shell import Command

NO_PROGRAM = ("command not found", ": not found", "is not recognized as")
NO_PATH = ("no such file", "does not exist", "can't open", "cannot find", "not found", "no module named")
NO_OPTION = (
    *(
        f"{adjective} {noun}"
        for adjective in ("unknown", "unrecognized", "unrecognised", "invalid", "illegal", "no such", "unexpected")
        for noun in ("command", "subcommand", "option", "flag", "argument", "switch", "choice", "task")
    ),
    "is not a git command",
    "not a valid",
    "missing script",
    "no rule to make target",
    "provided but not defined",
    "script not found",
)
_QUOTES = "'\"`‘’“”"


def missing_word(parsed: list[Command], lines: list[str]) -> tuple[str, str, str] | None:
    """(what it is: `program`, `option` or `path`; the word; the line that says so)."""
    for line in lines[:12] + lines[12:][-8:]:
        lower = line[:300].lower()
        for kind, marks in (("program", NO_PROGRAM), ("option", NO_OPTION), ("path", NO_PATH)):
            if any(map(lower.__contains__, marks)) and (word := _blamed(kind, line[:300], parsed, lines)):
                return kind, word, line
    return None


def _blamed(kind: str, line: str, parsed: list[Command], lines: list[str]) -> str:
    named = [word.strip(_QUOTES + ":,;()[]").rstrip(".").strip(_QUOTES) for word in line.split()]
    if kind == "program":
        # The shell says so of a program; a program that says it is speaking of something else.
        by_shell = "command not found" in line.lower() or "recognized" in line or line.endswith(": not found")
        return next((c.words[0] for c in parsed if by_shell and c.words and c.words[0] in named), "")
    given = [word for c in parsed for word in c.words if word.strip("-.")]
    if kind == "path":
        paths = [word for word in given if "/" in word or "." in word or f"'{word}'" in line]
        return next((p for p in paths for n in named if n == p or n.endswith("/" + p.removeprefix("./"))), "")
    arguments = [word.partition("=")[0] for c in parsed for word in c.args if word.strip("-.")]
    blamed = [word for word in arguments if word in named or (word[:1] == "-" and word.lstrip("-") in named)]
    blamed.sort(key=lambda word: (not word.startswith("-"), not any(q + word in line for q in _QUOTES)))
    unnamed_verb = len(parsed) == 1 and len(lines) < 4 and line.lower().rstrip(". ").endswith("command")
    return blamed[0] if blamed else parsed[0].verb if unnamed_verb else ""
