"""The gate file: a shell script that knows every call which might break a rule.

Only those start Python. The file holds the script twice, each time after a `#`. The hook runs it
only if the halves agree, so a damaged file can neither block a call nor let one by.
"""

from __future__ import annotations

from selfsense.parse.effects import COPIERS, OVERWRITERS
from selfsense.parse.hazards import BEFORE_A_PROGRAM, any_case, gate_globs
from selfsense.rules.matching import ADDING, TEST_FILES
from selfsense.rules.patterns import ignores_case
from selfsense.rules.rule import HouseRule, is_pattern

EDITING_COMMANDS = (
    "rm ",
    "mv ",
    "cp ",
    "sed ",
    "perl ",
    "tee ",
    "touch ",
    "unlink ",
    "-[Ii]tem ",
    ">[!&]",
)
# A file is saved before a call replaces it: the person may have changed it since the last look.
REPLACING_PROGRAMS = (*COPIERS, *OVERWRITERS)
REDIRECTIONS = ("[!=-]>[!&/]", ">/[!d]")
REPLACING_PATCHES = ("Add File: ", "Delete File: ", "Move to: ")
# A tool that writes a whole file is left alone only if it plainly names one that does not exist.
TEST_FOR_A_WRITE = (
    r"case $c in *\"content\"*) (IFS=\"; set -f; set -- ${c%%\"content\"*}; "
    r'[ "$3" = file_path ] && [ "$5" = "${5%\\*}" ] && [ ! -e "$5" ]) || look=1;; esac;'
)
# `$f` is the path of the session's files. With `:` for `true`, a failure would end the shell.
NOTE_BEGINNING = '[ -e "$f.began" ] || true >"$f.began";'
NAMING_A_FILE = ('_path"', " File: ", "Move to: ")  # in a tool for editing, and in a patch
NAMES_OF_TESTS = ("[Tt]est", "[Ss]pec", "e2e")
OF_EDITS = ("path", "content", "dependency")
MOST_WORDS = 3  # of a pattern
GLOB_SYNTAX = "[]!-"


def file_for(rules: list[HouseRule]) -> bytes:
    return f"#{NOTE_BEGINNING} {script_for(rules)}".encode() * 2


def script_for(rules: list[HouseRule]) -> str:
    """The hook runs this with the call's input in `$c`. It exits unless Python must look."""
    commands = [*gate_globs(), _glob("git", "push")]  # what it would publish is looked at
    commands += [glob for rule in rules for glob in _command_globs(rule)]
    of_edits = [rule for rule in rules if rule.kind in OF_EDITS]
    edits = [glob for rule in of_edits for glob in _edit_globs(rule)]
    edits += map(_glob, REPLACING_PATCHES)
    globs = edits + [f'*"command"{glob}' for glob in commands]
    pieces = [list(filter(None, glob.split("*"))) for glob in globs]
    tests = f"{_test_for(pieces)} {_test_for_a_replacing_command()} {TEST_FOR_A_WRITE}"
    return f'look=; {tests} [ "$look" ] || exit 0'


def _test_for_a_replacing_command() -> str:
    """Codex gives a patch as a command too, and its code is full of such signs."""
    programs = [f"{BEFORE_A_PROGRAM}{name} " for name in REPLACING_PROGRAMS]
    test = _test_for([['"command"', sign] for sign in (*programs, *REDIRECTIONS)])
    return f"case $c in *Begin\\ Patch*) ;; *) {test}; esac;"


def _test_for(globs: list[list[str]]) -> str:
    """Each piece of a glob is sought by itself, in any order.

    A shell backtracks over a glob with several stars, which can take it minutes.
    """
    if [] in globs:
        return "look=1;"
    rests: dict[str, list[list[str]]] = {}
    for first, *rest in globs:
        rests.setdefault(first, []).append(rest)
    patterns: dict[str, list[str]] = {}
    for first, rest_of_each in rests.items():
        patterns.setdefault(_test_for(rest_of_each), []).append(f"*{_escaped(first)}*")
    cases = [f"case $c in {'|'.join(each)}) {then}; esac;" for then, each in patterns.items()]
    return " ".join(cases)


def _escaped(glob: str) -> str:
    return "".join(c if c.isalnum() or c in GLOB_SYNTAX else f"\\{c}" for c in glob)


def _edit_globs(rule: HouseRule) -> list[str]:
    """A rule about content is held against an edit before it is made only if it denies."""
    if rule.kind != "path" and not rule.denies:
        return []
    if rule.pattern == TEST_FILES:
        return [_glob(mark, name) for mark in NAMING_A_FILE for name in NAMES_OF_TESTS]
    if rule.has_secret or rule.kind == "dependency":
        return ["*"]
    if is_pattern(rule.pattern):
        return _pattern_globs(rule)
    marks = NAMING_A_FILE if rule.kind == "path" else ("",)
    return [_glob(mark, any_case(_literal(rule.pattern))) for mark in marks]


def _pattern_globs(rule: HouseRule) -> list[str]:
    globs = []
    for way in rule.cues.get(rule.pattern, [[]]):
        words = "".join(c if c.isascii() and c.isalnum() else " " for c in " ".join(way)).split()
        longest = sorted(words, key=len, reverse=True)[:MOST_WORDS]
        globs.append(_glob(*(map(any_case, longest) if ignores_case(rule.pattern) else longest)))
    return globs


def _command_globs(rule: HouseRule) -> list[str]:
    if rule.kind in ("command", "before") and rule.has_secret:
        return ["*"]
    if rule.kind in ("command", "before") and is_pattern(rule.pattern):
        return _pattern_globs(rule)
    if rule.kind in ("command", "before"):
        return [_glob(*_fixed_words(rule.pattern))]
    if rule.kind == "dependency":
        return _installing_globs()
    if rule.kind == "stage":
        return [_glob("git", any_case(_literal(rule.pattern)))]
    if rule.kind in ("message", "subject"):
        return [_glob("git", "commit"), _glob("gh", "pr", "create")]
    if rule.kind == "path":
        return _editing_globs(rule.pattern)
    return []  # the glob for an edit's content matches a command's too


def _installing_globs() -> list[str]:
    return [_glob(program, f" {verb} ") for program, verbs in ADDING.items() for verb in verbs]


def _editing_globs(pattern: str) -> list[str]:
    names = NAMES_OF_TESTS if pattern == TEST_FILES else (any_case(_literal(pattern)),)
    return [_glob(command, name) for command in EDITING_COMMANDS for name in names]


def _fixed_words(command: str) -> list[str]:
    """Flags have other spellings, so a command is known by its other words."""
    words = [word for word in command.split() if not word.startswith("-") and word != "run"]
    if not words:
        return [_literal(command.split()[0])]  # a flag's other spellings are among the hazards
    return [_literal(word.rpartition("/")[2]) for word in words]


def _literal(pattern: str) -> str:
    """Its longest run of characters that mean nothing to a shell or to JSON."""
    if "[" in pattern:
        pattern = f"{pattern.partition('[')[0]} {pattern.rpartition(']')[2]}"
    safe = "".join(c if c.isascii() and (c.isalnum() or c in "_.:-") else " " for c in pattern)
    return max(safe.split(), key=len, default="")


def _glob(*parts: str) -> str:
    return "*" + "".join(f"{part}*" for part in parts if part)
