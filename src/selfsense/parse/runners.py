"""What each test runner, compiler and linter prints about its result: one row for each line.

A row's `failed` and `passed` groups are counts, and `counts` holds several, as in `2 failed, 5
passed`. Lines are stripped, and lose the prefix that a workspace tool gives them, before they are
matched.
"""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any, distinct, first_and_last
from selfsense.base.masking import excerpt
from selfsense.base.patterns import Pattern, line_of
from selfsense.parse import errors
from selfsense.parse.call import ANY, Run
from selfsense.parse.paths import BY_EXTENSION
from selfsense.parse.terms import literals_in, signature

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from selfsense.parse.call import Result

    Says = Result | Literal["stopped"]  # it was interrupted, and may count what had passed by then


class Row:
    def __init__(
        self, tool: str, kind: str, cues: str, expression: str, says: Says = "unknown"
    ) -> None:
        self.tool = tool
        self.check, _, self.language = kind.partition(" ")  # no check: whichever was run
        self.pattern = Pattern(cues, expression)
        self.says = says  # if it has no counts


N = r"\d{1,7}"
COUNTS = rf"(?P<counts>{N} [a-z].{{0,200}})"
ROWS = (
    # Python
    Row(
        "pytest",
        "tests python",
        "passed|failed|error|skipped|deselected",
        rf"^=* ?(?P<counts>{N} (?:passed|failed|errors?|skipped|deselected|xfailed)\b.{{0,160}})"
        r" in [\d.]{1,12} ?s",
    ),
    Row("pytest", "tests python", "no tests ran", r"^=* ?no tests ran\b", "empty"),
    # A line of the live log has the level, and then a logger or a file with its line.
    Row(
        "pytest",
        "tests python",
        "FAILED |ERROR ",
        r"^(?:FAILED|ERROR) [^\s:]{1,200}\.py(?:::| - |$)",
        "failed",
    ),
    Row(
        "pytest",
        "tests python",
        "KeyboardInterrupt|Exit: ",
        r"^!{1,80} (?:KeyboardInterrupt|_pytest\S{1,20}Exit)",
        "stopped",
    ),
    Row("pytest", "tests python", " FAILED", r"^\S{1,200}\.py::\S{1,200} FAILED\b", "failed"),
    Row(
        "pytest",
        "tests python",
        "%]",
        r"^(?:\S{1,200}\.py )?[.sx]{0,99}[FE][.FEsx]{0,99} +\[",
        "failed",
    ),
    Row("pytest", "tests python", "conftest", r"^ImportError while loading conftest", "failed"),
    Row(
        "unittest",
        "tests python",
        "Ran ",
        rf"^Ran (?P<total>{N}) tests? in \S{{1,12}}\n(?:OK|NO)(?: \(skipped=(?P<skipped>{N}))?",
    ),
    Row("unittest", "tests python", "FAILED (", rf"^FAILED \((?:failures|errors)=(?P<failed>{N})"),
    Row(
        "unittest", "tests python", "FAIL: |ERROR: ", r"^(?:FAIL|ERROR): test\w{0,200} \(", "failed"
    ),
    Row("mypy", "types python", "(checked ", rf"^Found (?P<failed>{N}) errors? in {N} files? \("),
    Row(
        "mypy", "types python", ": error:", r"^\S{1,200}\.pyi?(?::\d{1,6}){1,4}: error: ", "failed"
    ),
    Row("mypy", "types python", "Success: no", r"^Success: no issues found", "passed"),
    Row("pyright", "types python", "informations", rf"^(?P<failed>{N}) errors?, {N} warnings?, "),
    Row("ruff", "lint python", "All checks passed", r"^All checks passed!", "passed"),
    Row("ruff", "lint python", " remaining)", rf"^Found {N} errors? \({N} fixed, (?P<failed>{N}) "),
    Row("ruff", "lint python", "fixable with", r"^\[\*\] \d{1,7} fixable with", "failed"),
    # JavaScript and TypeScript
    Row("jest", "tests js", "Tests:", rf"^Tests: +{COUNTS}"),
    Row("jest", "tests js", "Test Suites:", rf"^Test Suites: +{N} failed", "failed"),
    Row("vitest", "tests js", "Tests  ", rf"^Tests  +{COUNTS}"),
    Row(
        "vitest",
        "tests js",
        "Test Files|Errors  ",
        rf"^(?:Test Files  {N} failed|Errors  {N} e)",
        "failed",
    ),
    Row("jest", "tests js", "FAIL ", r"^FAIL +(?:\S{1,60} +)?\S{1,200}\.[cm]?[jt]sx?\b", "failed"),
    Row("vitest", "tests js", " failed)", rf"^❯ .{{1,200}} \| {N} failed\)", "failed"),
    Row("jest", "tests js", "No test", r"^No test(?:s| files) found", "empty"),
    Row("mocha", "tests js", " passing", rf"^(?P<passed>{N}) passing \("),
    Row("mocha", "tests js", " failing", rf"^(?P<failed>{N}) failing$"),
    Row("playwright", "tests js", " passed (", rf"^(?P<passed>{N}) passed \([\d.]{{1,8}}m?s?\)$"),
    Row("playwright", "tests js", " failed\n", rf"^(?P<failed>{N}) failed\n\S{{1,200}}.{{0,3}} ›"),
    Row("bun", "tests js", " pass\n", rf"^(?P<passed>{N}) pass$"),
    Row("bun", "tests js", " fail", rf"^(?P<failed>{N}) fail$"),
    Row("bun", "tests js", "(fail) ", r"^\(fail\) ", "failed"),
    Row("bun", "tests js", "0 test files", r"^error: 0 test files matching", "empty"),
    Row("node", "tests js", "# pass|ℹ pass", rf"^[#ℹ] pass (?P<passed>{N})$"),
    Row("node", "tests js", "# fail|ℹ fail", rf"^[#ℹ] (?:fail|cancelled) (?P<failed>{N})$"),
    Row("node", "tests js", "failing tests:|not ok ", r"^(?:✖ failing tests:|not ok \d)", "failed"),
    Row("tsc", "types js", "error TS", r"^.{0,300}\berror TS\d{4}", "failed"),
    Row("eslint", "lint js", " problem", rf"^✖ {N} problems? \((?P<failed>{N}) errors?"),
    Row("eslint", "lint js", "too many warnings", r"^ESLint found too many warnings", "failed"),
    Row("oxlint", "lint js", "Exceeded max", r"^Exceeded maximum number of warnings", "failed"),
    Row("playwright", "tests js", " interrupted", rf"^{N} interrupted$", "stopped"),
    Row("eslint", "lint js", "  error  ", r"^\d{1,6}:\d{1,4} +error  ", "failed"),
    Row(
        "biome",
        "lint js",
        "Some errors were|Some warnings were",
        r"^× Some (?:errors|warnings) were emitted",
        "failed",
    ),
    Row("bundler", "build js", "to compile", r"^Failed to compile", "failed"),
    Row(
        "bundler",
        "build js",
        "ompiled succ|built in",
        r"^.{0,2}(?:Compiled successfully|built in \d)",
        "passed",
    ),
    # Go
    Row(
        "go",
        "tests go",
        "ok  ",
        r"^ok  \s\S{1,200}\s(?:[\d.]{1,9}s|\(cached\))(?!.*no tests to)",
        "passed",
    ),
    Row(
        "go", "tests go", "FAIL", r"^(?:--- FAIL: |FAIL\t(?!.{1,200}setup failed)|FAIL$)", "failed"
    ),
    Row("go", "tests go", "[no test", r"\[no test(?: files|s to run)\]$", "empty"),
    Row("golangci-lint", "lint go", " issues", rf"^(?P<failed>{N}) issues[.:]$"),
    Row(
        "golangci-lint",
        "lint go",
        ".go:",
        r"^\S{1,200}\.go:\d{1,6}:\d{1,4}: .{1,280} \([a-z]{3,20}\)$",
        "failed",
    ),
    Row(
        "go",
        " go",
        ".go:",
        r"^\S{1,200}\.go:\d{1,6}:\d{1,4}: (?!.{1,280} \([a-z]{3,20}\)$)",
        "failed",
    ),
    # Rust
    Row("cargo", "tests rust", "test result:", rf"^test result: \w{{2,6}}\. {COUNTS}"),
    Row(
        "cargo",
        "tests rust",
        "tests run:|test run:",
        rf"^Summary \[.{{1,16}}\] {N}\S{{0,8}} tests? run: {COUNTS}",
    ),
    Row(
        "cargo",
        "tests rust",
        "FAIL|test failed",
        r"^(?:test .{1,200} FAILED$|FAIL \[|error: test failed)",
        "failed",
    ),
    Row(
        "cargo",
        " rust",
        "error[E|could not compile",
        r"^error(?:\[E\d{4}\]|: could not compile)",
        "failed",
    ),
    Row("cargo", "build rust", "Finished ", r"^Finished \S{1,12} (?:profile|\[)", "passed"),
    # Java and C#
    Row(
        "maven",
        "tests jvm",
        "Tests run:",
        rf"Tests run: (?P<total>{N}), Failures: (?P<failed>{N})(?:, Errors: (?P<errors>{N}))?"
        rf"(?:, Skipped: (?P<skipped>{N}))?$",
    ),
    Row(
        "maven",
        "tests jvm",
        "<<< |test failures",
        r"<<< (?:FAILURE|ERROR)!|There are test failures",
        "failed",
    ),
    Row(
        "maven",
        "tests jvm",
        "No tests to run|Tests are skipped",
        r"\] (?:No tests to run|Tests are skipped)",
        "empty",
    ),
    Row(
        "gradle",
        "tests jvm",
        "completed, ",
        rf"^(?P<total>{N}) tests? completed, (?P<failed>{N}) failed",
    ),
    Row("gradle", "tests jvm", "NO-SOURCE", r":test NO-SOURCE", "empty"),
    Row("gradle", " jvm", "BUILD FAIL|[Help 1]", r"\bBUILD FAIL(?:ED|URE)\b|\[Help 1\]", "failed"),
    Row("gradle", " jvm", "BUILD SUCCESS", r"\bBUILD SUCCESS", "passed"),
    Row(
        "dotnet",
        "tests dotnet",
        "!  - |! - |! – ",
        rf"^\w{{1,20}}! +[-–] [\w ]{{1,20}}: +(?P<failed>{N}), \w{{1,20}}: +(?P<passed>{N}),",
    ),
    Row(
        "dotnet",
        "tests dotnet",
        "Test summary",
        rf"^Test summary: total: {N}, failed: (?P<failed>{N}), succeeded: (?P<passed>{N})",
    ),
    Row("dotnet", "tests dotnet", "No test ", r"^No test (?:matches|is available)", "empty"),
    Row("dotnet", " dotnet", "error CS|Build FAILED", r": error CS\d{4}|^Build FAILED", "failed"),
    Row(
        "dotnet",
        "build dotnet",
        "Build succeeded|0 Error(s)",
        r"^(?:Build succeeded|0 Error\(s\))",
        "passed",
    ),
    # Others
    Row(
        "rspec",
        "tests ruby",
        " example",
        rf"^(?P<total>{N}) examples?, (?P<failed>{N}) failures?"
        rf"(?:, (?P<skipped>{N}) pending)?(?:, (?P<errors>{N}) error)?",
    ),
    Row(
        "minitest",
        "tests ruby",
        " assertions, ",
        rf"^(?P<total>{N}) (?:runs|tests), {N} assertions, "
        rf"(?P<failed>{N}) failures, (?P<errors>{N}) errors",
    ),
    Row(
        "rubocop",
        "lint ruby",
        " inspected, ",
        rf" inspected, (?:no|(?P<failed>{N})) offenses? detected$",
        "passed",
    ),
    Row("phpunit", "tests php", "OK (", rf"^OK \((?P<passed>{N}) tests?"),
    Row("phpunit", "tests php", "FAILURES!|ERRORS!", r"^(?:FAILURES|ERRORS)!$", "failed"),
    Row(
        "ctest",
        "tests c",
        "tests passed, ",
        rf"tests passed, (?P<failed>{N}) tests failed out of (?P<total>{N})",
    ),
    Row(
        "ctest",
        "tests c",
        "***Failed|FAILED:",
        r"\*\*\*Failed|^The following tests FAILED:",
        "failed",
    ),
    Row("ctest", "tests c", "No tests were found", r"^No tests were found", "empty"),
    Row(
        "mix",
        "tests elixir",
        " failure",
        rf"^(?:{N} doctests?, )?(?P<total>{N}) tests?, (?P<failed>{N}) failures?",
    ),
    Row(
        "flutter",
        "tests dart",
        "All tests passed!",
        rf"\+(?P<passed>{N}).{{0,9}}: All tests passed!",
    ),
    Row("flutter", "tests dart", "Some tests failed", r": Some tests failed", "failed"),
    Row(
        "swift",
        "tests swift",
        "Executed ",
        rf"^Executed (?P<total>{N}) tests?, with (?P<failed>{N}) failure",
    ),
    Row(
        "testthat",
        "tests r",
        "[ FAIL ",
        rf"^\[ FAIL (?P<failed>{N}) .{{1,40}} PASS (?P<passed>{N}) \]",
    ),
    Row("bazel", "tests", "Executed ", rf"^Executed {N} out of {N} tests?: {COUNTS}"),
    Row("go", "tests go", "signal: interrupt", r"^signal: interrupt", "stopped"),
    Row("rspec", "tests ruby", "RSpec is shutting", r"^RSpec is shutting down", "stopped"),
    # Any runner
    Row(
        "",
        "tests",
        " passed| failed",
        rf"^(?:Results?: |Tests: )?"
        rf"(?P<counts>{N} passed, {N} failed|{N} failed, {N} passed|{N} passed$)",
    ),
    Row("", "", " successful, ", rf"^Tasks: +(?P<all>{N}) successful, (?P=all) total", "passed"),
    Row("", "", "Found ", rf"^Found (?P<failed>{N}) errors?\.$"),
)

# A task runner's word that something under it failed.
TASK_FAILED = Pattern(
    "make: ***|npm err|npm ERR|ELIFECYCLE|exit code|exited with code|run failed|task failed|:(",
    r"^(?:make: \*\*\* |npm (?:error|ERR!) (?:code|Lifecycle)|.{0,2}ELIFECYCLE"
    r"|.{0,60}(?:Command failed with exit code|script .{1,60} exited with code) [1-9]"
    r"|ERROR +run failed|.{0,40}ERROR task failed|evaluation failed :\()",
)
FAILING_TEST = Pattern(
    "FAIL|ERROR|●|(fail)|Failed |rspec ./|✖|×",
    r"^(?:(?:FAILED|ERROR) \S{1,200}\.py::(?:\w{1,99}::)?(\w{1,99})"
    r"|(?:FAIL|ERROR): (test\w{0,99}) \("
    r"|--- FAIL: (\w{1,99})|test (\S{1,99}) \.\.\. FAILED|● (?!Console|Test suite)(.{1,99})"
    r"|FAIL +\S{1,200} > (.{1,99})|\(fail\) (.{1,99}?)(?: \[|$)|Failed ([\w.]{1,200}) \["
    r"|\[ERROR\] (\w{1,99}\.\w{1,99})(?::\d| --)|rspec \S{1,200} # (.{1,99})"
    r"|\S{1,200}\.py::(?:\w{1,99}::)?(\w{1,99})\S{0,99} FAILED|\w{1,99} > (.{1,99}) FAILED$)",
)
FAILING_PACKAGE = Pattern("FAIL\t", r"^FAIL\t(\S{1,200})")
# `web:test: `, `packages/web test: ` or `[lint:go] `, before each line of a workspace's output.
TASK_PREFIX = Pattern(
    "test: |build: |lint: |check: |[test|[lint|[build",
    r"^(?:[@\w./-]{1,60}[: ](?:test|build|lint|typecheck|check)[\w:-]{0,20}:|"
    r"\[(?:test|lint|build)[\w:-]{0,20}\])[ \t]{1,20}",
)


# The results that some output reports, gathered for each check and language.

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


RULE_NAME = r"(?m)\b[A-Z]{1,5}\d{2,5}\b|(?<=[/:\[(])[A-Za-z][\w-]{2,60}(?![\w./-])|[\w-]{3,60}$"


class Output:
    """A command's output, ready to be matched."""

    def __init__(self, lines: list[str]) -> None:
        self.lines = [line[:300] for line in first_and_last(lines, 60, 120)]
        self.text = "\n".join(self.lines)
        self.is_of_several_projects = TASK_PREFIX.search(self.text) is not None
        if self.is_of_several_projects:
            self.text = re.sub(TASK_PREFIX.expression, "", self.text, flags=re.MULTILINE)

    def results(self, languages: set[str]) -> list[Run]:
        """With `languages`, other runners' rows are not tried. A result may have no check."""
        found: dict[tuple[str, str], Run] = {}
        for row in ROWS:
            if languages and row.language and row.language not in languages:
                continue
            for match in row.pattern.matches(self.text):
                kind = (row.check, row.language)
                if kind not in found:
                    found[kind] = Run(check=row.check, tool=row.tool, language=row.language)
                _add(found[kind], row, match)
        return list(found.values())

    def task_failure(self) -> str:
        match = TASK_FAILED.search(self.text)
        return line_of(match) if match else ""

    def failing_tests(self) -> list[str]:
        names = [match[match.lastindex or 0] for match in FAILING_TEST.matches(self.text)]
        return [excerpt(name, 80) for name in distinct(names)[:5]]

    def failing_values(self) -> list[int]:
        """Hashes of the numbers and strings that its failed assertions show."""
        shown = [line for line in self.lines if contains_any(line.lower(), COMPARING_WORDS)]
        return distinct(map(signature, literals_in("\n".join(shown))))[:16]

    def failing_rules(self) -> list[int]:
        """Hashes of the words that may name the rules which a linter found broken."""
        return distinct(map(signature, re.findall(RULE_NAME, "\n".join(self.lines[:200]))))[:60]

    def failing_files(self) -> list[str]:
        """The source files and packages that it names, outside its lines of success."""
        lines = [line for line in self.text.split("\n") if not errors.says_passed(line)]
        words = " ".join(lines).translate(_TO_SPACES).split()
        paths = [word.removeprefix("./") for word in words if _is_own_source(word)]
        paths += [match[1] for match in FAILING_PACKAGE.matches(self.text)]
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
