"""A shell script whose globs match every call which might break a rule.

Only those start Python.
"""

from __future__ import annotations

from selfsense.base.lists import distinct
from selfsense.readers.house_rules.matching import ADDING, TEST_FILES
from selfsense.readers.shell.hazards import any_case, gate_globs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.house_rule import HouseRule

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
NAMES_OF_TESTS = ("[Tt]est", "[Ss]pec", "e2e")
OF_EDITS = ("path", "content", "dependency")
GLOB_SYNTAX = "*[]!-"


def script_for(rules: list[HouseRule]) -> str:
    """The hook's shell runs this with the payload in `$p`. It exits unless Python must look."""
    commands = gate_globs() + [glob for rule in rules for glob in _command_globs(rule)]
    edits = [_edit_glob(rule) for rule in rules if rule.denies and rule.kind in OF_EDITS]
    return (
        "c=${p#*tool_input}\n"
        f"{_return_on(edits)}"
        "case $c in *'\"command\"'*) ;; *) exit 0;; esac\n"
        f"{_return_on(commands)}"
        "exit 0\n"
    )


def _return_on(globs: list[str]) -> str:
    if not globs:
        return ""
    patterns = "|".join(map(_escaped, distinct(globs)))
    return f"case $c in {patterns}) return 0;; esac\n"


def _escaped(glob: str) -> str:
    return "".join(c if c.isalnum() or c in GLOB_SYNTAX else f"\\{c}" for c in glob)


def _edit_glob(rule: HouseRule) -> str:
    """Only a rule that denies is held against an edit before it is made."""
    return _glob(any_case(_literal(rule.pattern))) if rule.kind != "dependency" else "*"


def _command_globs(rule: HouseRule) -> list[str]:
    match rule.kind:
        case "command":
            return [_glob(*_fixed_words(rule.pattern))]
        case "dependency":
            return _installing_globs()
        case "stage":
            return [_glob("git", any_case(_literal(rule.pattern)))]
        case "message" | "subject":
            return [_glob("git", "commit"), _glob("gh", "pr", "create")]
        case "path":
            return _editing_globs(rule.pattern)
    return []  # the glob for an edit's content matches a command's too


def _installing_globs() -> list[str]:
    return [_glob(program, f" {verb} ") for program, verbs in ADDING.items() for verb in verbs]


def _editing_globs(pattern: str) -> list[str]:
    names = NAMES_OF_TESTS if pattern == TEST_FILES else (any_case(_literal(pattern)),)
    globs = []
    for name in names:
        for command in EDITING_COMMANDS:
            globs += [_glob(command, name), _glob("cd ", name, command)]
    return globs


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
