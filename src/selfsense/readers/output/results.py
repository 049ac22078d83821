"""The results that some output reports, gathered for each check and language."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any, distinct, first_and_last
from selfsense.base.patterns import line_of
from selfsense.base.secrets.masking import excerpt
from selfsense.model.run import ANY, Run
from selfsense.readers.code.kinds import BY_EXTENSION
from selfsense.readers.code.literals import literals_in
from selfsense.readers.output import errors, runners
from selfsense.readers.terms import signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.run import Result
    from selfsense.readers.output.runners import Row

FAILED_WORDS = ("fail", "error")
COMPARING_WORDS = (
    "assert",
    "expect",
    "received",
    "actual",
    "got ",
    "got:",
    "want",
    "left:",
    "right:",
    "where ",
    "obtained",
)
LONGEST_FILE = 120
# Of two lines about one check, the one that is later here decides.
PRECEDENCE: tuple[Result, ...] = ("unknown", "empty", "passed", "failed")
_TO_SPACES = str.maketrans(":(),[]'\"", "        ")


class Output:
    """A command's output, ready to be matched."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = [line[:300] for line in first_and_last(lines, 60, 120)]
        self.text = "\n".join(self.lines)
        self.is_of_several_projects = runners.TASK_PREFIX.search(self.text) is not None
        if self.is_of_several_projects:
            self.text = re.sub(runners.TASK_PREFIX.expression, "", self.text, flags=re.MULTILINE)

    def results(self, languages: set[str]) -> list[Run]:
        """With `languages`, other runners' rows are not tried. A result may have no check."""
        found: dict[tuple[str, str], Run] = {}
        for row in runners.ROWS:
            if languages and row.language and row.language not in languages:
                continue
            for match in row.pattern.matches(self.text):
                kind = (row.check, row.language)
                if kind not in found:
                    found[kind] = Run(check=row.check, tool=row.tool, language=row.language)
                _add(found[kind], row, match)
        return list(found.values())

    def task_failure(self) -> str:
        match = runners.TASK_FAILED.search(self.text)
        return line_of(match) if match else ""

    def failing_tests(self) -> list[str]:
        names = [match[match.lastindex or 0] for match in runners.FAILING_TEST.matches(self.text)]
        return [excerpt(name, 80) for name in distinct(names)[:5]]

    def failing_values(self) -> list[int]:
        """Hashes of the numbers and strings that its failed assertions show."""
        shown = [line for line in self.lines if contains_any(line.lower(), COMPARING_WORDS)]
        return distinct(map(signature, literals_in("\n".join(shown))))[:16]

    def failing_files(self) -> list[str]:
        """The source files and packages that it names, outside its lines of success."""
        lines = [line for line in self.text.split("\n") if not errors.says_passed(line)]
        words = " ".join(lines).translate(_TO_SPACES).split()
        paths = [word.removeprefix("./") for word in words if _is_own_source(word)]
        paths += [match[1] for match in runners.FAILING_PACKAGE.matches(self.text)]
        return [excerpt(path[-LONGEST_FILE:], LONGEST_FILE) for path in distinct(paths)[:10]]


def failures_in(text: str) -> list[Run]:
    """Of a text that holds some pasted output."""
    output = Output(list(filter(None, map(str.strip, text.split("\n")))))
    failed = [run for run in output.results(set()) if run.result == "failed"]
    for run in failed:
        run.check = run.check or ANY
        run.files = output.failing_files()
        run.failing = output.failing_tests() if run.check == "tests" else []
    # The last is the one that a message names.
    return sorted((run for run in failed if run.files), key=lambda run: run.check != ANY)


def _is_own_source(word: str) -> bool:
    stem, _, extension = word.rpartition(".")
    if not stem or len(extension) <= 1 or extension not in BY_EXTENSION:
        return False
    return "node_modules" not in word and "-packages/" not in word and "/lib/python" not in word


def _add(run: Run, row: Row, match: re.Match[str]) -> None:
    if row.says == "stopped":
        run.was_stopped = True
        return
    counted = _counts(match, row.check)
    result: Result = row.says
    if counted:
        passed, failed = counted
        run.tests += passed + failed
        run.failures += failed
        result = _result_of(passed, failed, row.check)
    # A summary with counts says more than the first failure does.
    is_better = result == run.result and counted is not None and result != "empty"
    if PRECEDENCE.index(result) > PRECEDENCE.index(run.result) or is_better:
        run.result = result
        run.line = errors.excerpt_line(line_of(match).strip("= "))


def _result_of(passed: int, failed: int, check: str) -> Result:
    if failed:
        return "failed"
    return "empty" if check == "tests" and not passed else "passed"


def _counts(match: re.Match[str], check: str) -> tuple[int, int] | None:
    """How many passed and how many failed, if the line says."""
    groups = {name: text for name, text in match.groupdict().items() if text and name != "all"}
    if "counts" in groups:
        return _listed_counts(groups["counts"])
    if not groups:
        return None
    numbers = {name: int(text) for name, text in groups.items()}
    failed = numbers.get("failed", 0) + numbers.get("errors", 0)
    if "total" in numbers:
        return max(0, numbers["total"] - failed - numbers.get("skipped", 0)), failed
    if "passed" not in numbers and not failed and check == "tests":
        return None  # "0 failed" does not say that any test ran
    return numbers.get("passed", 0), failed


def _listed_counts(text: str) -> tuple[int, int]:
    passed = failed = 0
    for part in text.replace("|", ",").replace(";", ",").replace(" and ", ",").split(","):
        number, _, word = part.strip().replace(" tests ", " ").replace(" test ", " ").partition(" ")
        if number.isdecimal() and word.startswith("pass"):
            passed += int(number)
        elif number.isdecimal() and word.startswith(FAILED_WORDS):
            failed += int(number)
    return passed, failed
