"""Runs of tests, build, types and lint: which a command holds, and what its output says of each."""

from __future__ import annotations

from selfsense.readers.output.errors import error_lines, headline

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.shell.command import Command

CHECKS = ("tests", "build", "types", "lint")
PROGRAMS = {
    **dict.fromkeys(
        "pytest py.test unittest jest vitest mocha rspec tox nox phpunit ctest gotestsum".split(),
        "tests",
    ),
    **dict.fromkeys("tsc vue-tsc mypy pyright".split(), "types"),
    **dict.fromkeys(
        "ruff eslint golangci-lint flake8 pylint rubocop biome oxlint shellcheck".split(), "lint"
    ),
}
TASK_RUNNERS = frozenset(
    """make just task mise npm pnpm yarn bun deno go cargo mvn mvnw gradle gradlew dotnet rake rails mix swift turbo
    nx vite next playwright hatch composer manage.py""".split()
)
TASK_WORDS = {
    **dict.fromkeys(("test", "tests", "spec", "e2e", "nextest"), "tests"),
    **dict.fromkeys(("build", "compile", "package", "assemble"), "build"),
    **dict.fromkeys(("typecheck", "types", "type"), "types"),
    **dict.fromkeys(("lint", "clippy", "vet"), "lint"),
    **PROGRAMS,
}
UMBRELLA_TASKS = frozenset(("check", "checks", "ci", "verify", "validate", "all", "precommit"))
NOT_A_RUN = frozenset(
    "install add remove view info format --version --help --collect-only --list".split()
)

FAILED = frozenset("failed failing fail failures failure".split())
PASSED = frozenset("passed passing pass".split())
ERRORS = frozenset("errors error".split())
COMPLAINTS = frozenset("problems problem issues issue offenses".split())
SUMMARY_WORDS = frozenset(
    """tests test suites files file total skipped ignored measured filtered out result ok in of run ran examples example
    pending warnings warning deselected xfailed xpassed finished completed duration found checked source todo info
    assertions runs skips summary ms s no the same""".split()
).union(FAILED, PASSED, ERRORS, COMPLAINTS)
# (text in a lower-cased line, the check it speaks of or "" for whichever ran, whether that passed)
MARKS = (
    ("--- fail:", "tests", False),
    ("error ts", "types", False),
    ("error[e", "build", False),
    ("could not compile", "build", False),
    ("compilation error", "build", False),
    ("failed to compile", "build", False),
    ("[build failed]", "build", False),
    ("build fail", "", False),
    ("build success", "", True),
    ("build succeeded", "build", True),
    ("compiled successfully", "build", True),
    ("built in ", "build", True),
    ("finished `", "build", True),
    ("all checks passed", "lint", True),
    ("no issues found", "types", True),
    ("make: ***", "", False),
    ("npm err", "", False),
    ("elifecycle", "", False),
    ("command failed with exit code", "", False),
    ("error: script", "", False),
)
_CUES = (
    "fail",
    "pass",
    "err",
    "ok",
    "buil",
    "compil",
    "issue",
    "problem",
    "offense",
    "finished",
    "***",
    "elifecycle",
)
_BREAKS = ",;:=|()[]!-✖✗✓.#ℹ"
_TO_SPACES = str.maketrans(_BREAKS, " " * len(_BREAKS))


def checks_in(command: Command) -> list[str]:
    """The checks that a command runs; `any` for a task that may run any of them."""
    program = command.program
    if not NOT_A_RUN.isdisjoint(command.args) and program not in ("mvn", "mvnw"):
        return []
    if program in PROGRAMS:
        return [PROGRAMS[program]]
    if program in TASK_RUNNERS:
        tasks = [word for word in command.operands[:4] if "/" not in word]
    elif program.startswith(("python", "node")):
        tasks = [word.rpartition("/")[2] for word in command.operands[:2]] + command.args[:1]
    elif "/" in command.words[0] or program.endswith(".sh"):
        tasks = [program]
    else:
        return (
            ["any"] if program == "pre-commit" or command.operands[:2] == ["pr", "checks"] else []
        )
    words = " ".join(tasks).replace("_", " ").translate(_TO_SPACES).lower().split()
    named = [TASK_WORDS[word] for word in words if word in TASK_WORDS]
    umbrella = not UMBRELLA_TASKS.isdisjoint(words) or (
        program in ("make", "mvn", "mvnw") and not named
    )
    return list(dict.fromkeys(named)) or ["any"] * umbrella


def verdicts(
    ran: list[str], lines: list[str], exit_ok: bool | None
) -> dict[str, tuple[bool | None, str]]:
    """For each check, whether it passed (None: cannot tell) and the line that shows it.

    `exit_ok` is None where a pipe hides the exit code. With nothing in `ran`, only a test summary is believed.
    """
    named = [check for check in ran if check != "any"]
    seen: dict[str, tuple[bool | None, str]] = {}
    for line in lines[:20] + lines[20:][-80:]:
        reading = _read(line)
        if reading is None or (not ran and reading[0] != "tests"):
            continue
        check, passed = reading
        if (
            check != "tests"
            and len(named) == 1
            and "any" not in ran
            and (not passed or check == "")
        ):
            if exit_ok and check != named[0] and named[0] == "tests":
                continue  # tests print errors on purpose
            check = named[0]
        if seen.get(check, (True, ""))[0] or (
            not passed and line[:40].count(" ") and _counts(line)
        ):
            seen[check] = (passed, line)
    unplaced = seen.pop("", (None, ""))
    alone = len(ran) == 1 and bool(named)
    for check in CHECKS if "any" in ran else named:
        if check not in seen:
            by_exit = None if check not in named or unplaced[0] is False else exit_ok
            seen[check] = (
                by_exit if by_exit or alone else None,
                headline(error_lines(lines)) if by_exit is False else "".join(lines[-1:]),
            )
    return seen


def _read(line: str) -> tuple[str, bool] | None:
    lower = line[:200].lower()
    if not any(map(lower.__contains__, _CUES)):
        return None
    if counts := _counts(line):
        failures = sum(
            number for word, number in counts.items() if word in FAILED or word in ERRORS
        )
        if not FAILED.isdisjoint(counts) or not PASSED.isdisjoint(counts):
            return "tests", not failures
        if not COMPLAINTS.isdisjoint(counts):
            return "lint", not (failures if not ERRORS.isdisjoint(counts) else sum(counts.values()))
        return "", not failures or "0 remaining" in lower
    first, _, rest = line.replace("\t", " ").partition(" ")
    if first in ("FAIL", "FAILED"):
        return "tests", False
    if (first in ("PASS", "OK") and rest[:1] in ("", "(")) or line.startswith("ok  "):
        return "tests", True
    return next(((check, passed) for mark, check, passed in MARKS if mark in lower), None)


def _counts(line: str) -> dict[str, int]:
    """The figures of a runner's summary line, such as `7 failed, 393 passed` or `Failures: 2, Errors: 0`."""
    tokens = line[:200].lower().replace("(s)", "s").translate(_TO_SPACES).split()
    words = [token for token in tokens if not token[0].isdigit()]
    if sum(word in SUMMARY_WORDS for word in words) < 0.7 * len(words):
        return {}
    lower = line.lower()
    counts = {}
    for n, word in enumerate(tokens):
        if word in FAILED or word in PASSED or word in ERRORS or word in COMPLAINTS:
            before = [
                token for token in tokens[max(0, n - 2) : n] if token not in ("tests", "test")
            ][-1:]
            labelled = f"{word}:" in lower or f"{word}=" in lower or lower.startswith(("# ", "ℹ "))
            number = (tokens[n + 1 : n + 2] if labelled else before) or before
            if number and number[0].isdecimal():
                counts[word] = int(number[0])
    return counts
