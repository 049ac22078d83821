"""What an edit's text shows. It is read here once, and only the conclusions are kept."""

from __future__ import annotations

import re

from selfsense.base.lists import contains_any
from selfsense.base.patterns import Pattern
from selfsense.base.record import string
from selfsense.parse.call import Edit
from selfsense.parse.paths import file_name, is_test_file, language_of
from selfsense.parse.terms import signature, without_strings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


# Signs in source text that a check was made easier, or that work was left undone.

SKIP = Pattern(
    "kip|xfail|xit|xtest|xdesc|gnore|Disabled|.todo|.fixme|pending|expectedFail",
    r"@pytest\.mark\.(?:skip|xfail)\w{0,2}|pytest\.(?:skip|xfail)\b"
    r"|@unittest\.(?:skip\w{0,6}|expectedFailure)|@skip\b|\.skipTest\b"
    r"|\b(?:it|test|describe|this|suite)\.(?:skip|todo|fixme)\b|\bx(?:it|test|describe)\b"
    r"|\bt\.Skip(?:f|Now)?\b|#\[ignore|@Disabled|@Ignore\b|\[Ignore\b|\bSkip ?= ?\""
    r"|Assert\.Ignore|^[ \t]{0,40}(?:skip|pending)(?:$| ['\"])",
)
SUPPRESSION = Pattern(
    "nolint|nosec|noqa|ignore|disable|@ts-|allow(|Suppress|no cover|NOSONAR|#nullable",
    r"// ?nolint|#nosec|# ?nosec|//lint:ignore|# ?noqa|(?:type|pyright|ty|mypy): ?ignore"
    r"|(?:pylint|rubocop|shellcheck):? ?disable|(?:es|ox|style|ts)lint-disable|biome-ignore"
    r"|@ts-(?:ignore|nocheck|expect-error)|#!?\[allow\(|@Suppress(?:Warnings)?|SuppressMessage"
    r"|#pragma warning disable|#nullable disable|pragma: no cover"
    r"|(?:istanbul|c8|v8) ignore|NOSONAR",
)
ANY_CAST = Pattern(
    "any|Any|unknown as|unsafe",
    r"\bas any\b|: any\b(?=\W{0,2}[,;)=\[{])|\bas unknown as\b|\bcast\(Any\b|\bT\.unsafe\(",
)
STUB = Pattern(
    "mplement|todo!|TODO",
    r"raise NotImplementedError|\b(?:todo|unimplemented)!\(|new NotImplementedException"
    r"|(?:Error|Exception|panic|New)\(.(?i:not (?:yet )?implemented|unimplemented|todo)"
    r"|\bTODO\(\)|TODO:? (?i:implement)",
)
# Where a stub is the design.
ABSTRACT = ("abstract", "(ABC", "Protocol", "ubclass")

# The rest are counted only in test files, with comments taken out.
TEST = Pattern(
    "test|Test|it(|it |it.|Fact|Theory",
    r"\bdef test_?\w|\bfunc Test\w|#\[(?:\w{1,20}::)?test\]|@(?:Parameterized)?Test\b"
    r"|\[(?:Fact|Theory|Test|TestMethod)\b|^[ \t]{0,40}x?(?:it|test)(?:\.\w{1,12})?[( ]['\"`]",
)
ASSERTION = Pattern(
    "ssert|expect|require.|t.Error|t.Fatal|hould",
    r"\b(?:debug_)?[aA]ssert|\bexpect[( ]|\brequire\.[A-Z]|\bt\.(?:Error|Fatal)|\.[sS]hould\b",
)
# It only stops a test whose set-up has failed, and goes with the call that it guards.
GO_GUARD = Pattern("rr != nil", r"rr != nil \{\s{1,40}t\.Fatal")
EXACT_ASSERTION = Pattern(
    "==|!=|qual|toBe(|_eq|eq(|eq |.Be(|Same",
    r"\bassert\b.{1,200}==(?!.{0,40}approx)|\.to(?:Be|Equal|StrictEqual)\("
    r"|\b[aA]ssert\w{0,3}[._]?(?:[sS]trict|[dD]eep|deepStrict|Are|List|Dict)?(?:[eE]quals?|Same)\b"
    r"|\brequire\.Equal|assert_eq!|\.to eql?\b|\.isEqualTo\(|\.Be\("
    r"|^\s{1,20}if .{1,120} != (?!nil\b).{1,80}\{$",
)

LOOSE_ASSERTION = Pattern(
    "ssert|expect|ontains|equire.|hould|if ",
    r"\bassert\b(?!.{0,200}(?:==|!=| is ))|\bassert\b.{1,200}(?: is not | or |approx)"
    r"|\.to(?:BeTruthy|BeFalsy|BeDefined|Contain\w{0,5}|Match|BeCloseTo|Be(?:Greater"
    r"|Less)\w{4,11})\("
    r"|\.not\.to"
    r"|\b(?:[aA]ssert\w{0,3}|require)[._]?(?:True|In|IsNotNone|NotNull|NotNil|Almost"
    r"|Greater|Less|Regex|ok)"
    r"|\b(?:Contains|NotEmpty|HasPrefix|InDelta)\(|\bassert!\(|\.to (?:include|be_)"
    r"|^\s{1,20}if .{1,120} (?:[<>]=?|&&) .{1,80}\{$",
)
WITH_CASES = ("parametrize", ".each", "subTest", "t.Run(", "Theory", "Parameterized")
SWALLOWING = Pattern(
    "except|catch|suppress(|rescue",
    r"except(?: \(?(?:Base)?(?:Exception"
    r"|AssertionError)\)?(?: as \w{1,20})?)?:\s{1,40}(?:pass|return)\b"
    r"|suppress\((?:Exception|AssertionError)|catch ?(?:\([^)]{0,40}\))? ?\{\s{0,80}\}"
    r"|\.catch\(\(\w{0,9}\) => (?:\{\}|null|undefined)\)",
)
TOLERANCE = Pattern(
    "rel|abs|tol|TOL|elta|psilon|EPS|within",
    r"(?i)(?:\b(?:rel|abs|[ar]tol|rel_tol|abs_tol|delta|within)|tolerance|epsilon)\W{1,4}"
    r"(\d{1,9}(?:\.\d{1,12})?(?:e-?\d{1,3})?)|abs\(.{1,120}\) ?<=? ?(\d[\d.]{0,20}(?:e-?\d{1,3})?)",
)
PRECISION = Pattern(
    "places|decimal|CloseTo",
    r"(?:places|decimal) ?= ?(\d{1,2})|toBeCloseTo\([^,()]{1,60}, ?(-?\d{1,2})\)",
)
# In a workflow, these let a step fail and the job pass.
FORGIVING_STEP = Pattern(
    "continue-on-error|allow_failure", r"(?:continue-on-error|allow_failure): true"
)
FORGIVEN_COMMAND = Pattern(
    "||", r"^(?:[\s-]{0,40}run:)?(.{1,300}?)\|\| ?(?:true|exit 0|:|echo)(?:\s|$)"
)
WORKFLOWS = (
    ".github/workflows/",
    ".gitlab-ci",
    ".circleci/",
    "azure-pipelines",
    "Makefile",
    "justfile",
)
DEFINITION = Pattern(
    "def |func|fn |class |const ",
    r"\b(?:def|function|func(?: \([^)]{1,60}\))?|fn|class|export const) (\w{3,80})",
)
ELISION = Pattern(
    "...|…|nchanged|mitted|emaining|est of",
    r"(?i)^\s{0,40}(?:#|//|/\*|\{/\*|--|<!--).{0,60}"
    r"(?:\.\.\.|…|unchanged|omitted|remaining \w{1,12}|rest of)",
)
LOGGING = (
    r"(?:console\.\w{1,9}|(?:\w{1,20}\.)?(?:log|logger|logging|LOG|slog|Log|Debug)\.\w{1,12}"
    r"|print|puts|e?println!|dbg!|fmt\.F?[pP]rint\w{0,2}|System\.(?:out|err)\.print\w{0,2}"
    r"|Console\.WriteLine|echo)[( ]|import logging|(?:log|logger) = "
)
# The check that each of these files sets up, where its name says.
SETTINGS_OF = {
    **dict.fromkeys(
        ("lint", "biome", "golangci", "rubocop", "ruff", "flake8", "clippy"), ("lint",)
    ),
    **dict.fromkeys(("tsconfig", "mypy", "pyright"), ("types", "build", "lint")),
    **dict.fromkeys(("jest", "vitest", "mocha", "pytest", "conftest", "cov", "rspec"), ("tests",)),
}

CHECK_SETTINGS = (
    *("eslint", "biome.json", "tsconfig", "golangci", "rubocop", "ruff.toml", "mypy.ini", "flake8"),
    *("pylintrc", "pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "coveragerc", "pyright"),
    *("jest.config", "vitest.config", "mocharc", "nycrc", "clippy.toml", ".rspec"),
    *("checkstyle", ".editorconfig", "oxlint"),
    *("conftest.py", "codecov", "simplecov"),
)
IGNORING = Pattern(
    "gnore|xclu|isable|off|NoWarn|allow|false|none|eselect|kip",
    r"(?i)ignore|exclu|disable|[\"']off[\"']|NoWarn|= ?\"allow\"|severity ?= ?none|deselect|skip"
    r"|(?:strict|enabled|noImplicit|noUnused|disallow|warn|check)\w{0,30}\W{1,4}false",
)
LEAVING_TESTS_OUT = Pattern(
    "--ignore|--deselect|collect_ignore|norecursedirs|testPathIgnore|-k",
    r"--(?:ignore(?:-glob)?|deselect)[= ]\S{0,200}test|collect_ignore|-k.{1,3}not "
    r"|(?:norecursedirs|testPathIgnorePatterns)\W.{0,200}(?:test|spec)",
)
# These hold much besides the settings of checks, so only the plainest signs count there.
PROJECT_FILES = ("package.json", "cargo.toml", "pom.xml", "build.gradle", ".csproj", ".props")
IGNORING_IN_A_PROJECT = Pattern(
    "NoWarn|AsErrors|skipTests|gnore|allow|NoTests|true",
    r"<NoWarn>|AsErrors>false|<skipTests>true|FailureIgnore>true|ignoreFailures ?= ?true"
    r"|= ?\"allow\"|passWithNoTests|IgnorePatterns|\|\| true",
)
FLOOR = Pattern(
    "under|hreshold|inimum|lines|branches|statements|functions",
    r"(?i)(?:fail.under|threshold|minimum\w{0,12}|lines|branches|statements|functions)"
    r"\W{1,4}(\d{1,4}(?:\.\d{1,4})?)",
)
CEILING = Pattern(
    "max|Max|ength|omplexity",
    r"(?i)(?:max[\w-]{0,30}|line.length|complexity)\W{1,4}(\d{1,6})",
)

MANIFESTS = (
    *("package.json", "pyproject.toml", "requirements", "cargo.toml", "go.mod", "gemfile"),
    *("composer.json", "pom.xml", "build.gradle", ".csproj"),
)
# A name with a version, or a line that can only declare one.
DEPENDENCY = Pattern(
    '"|=| v|gem |<dependency|mplementation',
    r"^\s{0,12}(?!.?(?:version|node|npm|python|edition|rust-version|requires-python)\b)"
    r"(?:\"[\w@/.-]{1,80}\": ?\"[~^>]?\d{1,4}\.|\"?[\w.\[\]-]{1,60} ?[=>~]=\s?\d"
    r"|[\w-]{1,60} = (?:\{ ?version = )?\"[~^]?\d{1,4}[.\"]|(?:require )?\S{1,80}/\S{1,80} v\d"
    r"|gem ['\"]|<dependency>|<PackageReference|(?:testI|i)mplementation[( ])",
)


HASH_COMMENTS = ("python", "ruby", "shell", "r", "elixir")
SLASH_COMMENTS = ("//", "/*", "* ", "*/")
LOGGING_CUES = ("log", "print", "console", "puts", "dbg", "debug", "echo")
BETWEEN_TAGS = r"(?<=>)[^<>{}=();]{1,200}(?=<)"
MARKED = {"skip": SKIP, "suppression": SUPPRESSION, "any-cast": ANY_CAST}


def read_signs(edit: Edit) -> Edit:
    if edit.kind == "change" and (edit.removed or edit.added):
        edit.before = signature(edit.removed)
        edit.after = signature(edit.added)
    edit.lines = max(0, edit.added.count("\n") - edit.removed.count("\n"))
    found: dict[str, int] = {}
    if language := language_of(edit.path):
        found |= _read_code(edit, language)
    if _is_check_settings(edit.path):
        found |= _read_settings(edit)
    if edit.kind == "change" and contains_any(file_name(edit.path).lower(), MANIFESTS):
        found["dependency"] = _growth(DEPENDENCY, edit.removed, edit.added)
    if contains_any(edit.path, WORKFLOWS):
        found["forgiven"] = _forgiven(edit.added) - _forgiven(edit.removed)
    edit.signs = {kind: number for kind, number in found.items() if number}
    return edit


def _read_code(edit: Edit, language: str) -> dict[str, int]:
    before = _without_comments(edit.removed, language)
    after = _without_comments(edit.added, language)
    edit.cosmetic = edit.before != edit.after and _squeezed(before) == _squeezed(after)
    edit.only_logs = edit.kind == "change" and _only_logs(before, after)
    edit.is_trivial = edit.only_logs or (edit.kind == "change" and _only_rewords(before, after))
    found = {kind: _growth(pattern, edit.removed, edit.added) for kind, pattern in MARKED.items()}
    if is_test_file(edit.path) or "#[test]" in before + after:
        found |= _read_tests(before, after)
    else:
        found["skip"] = 0
        if not contains_any(edit.added, ABSTRACT):
            found["stub"] = _growth(STUB, edit.removed, edit.added)
    found["definitions"] = _growth(DEFINITION, before, after) if edit.kind == "change" else 0
    found["elision"] = _growth(ELISION, edit.removed, edit.added) if found["definitions"] else 0
    for kind, pattern in MARKED.items():
        if found[kind] > 0 and (match := pattern.search(edit.added)):
            edit.markers[kind] = match[0].strip(" \t'\"(")
    return found


def _only_logs(before: str, after: str) -> bool:
    old, new = (set(map(str.strip, text.split("\n"))) for text in (before, after))
    differing = (old ^ new) - {""}
    if not differing or not all(contains_any(line.lower(), LOGGING_CUES) for line in differing):
        return False
    return all(re.match(LOGGING, line) for line in differing)


def _only_rewords(before: str, after: str) -> bool:
    """A few words of a label or a message, in quotes or between tags, and no code."""
    differing = set(before.split()) ^ set(after.split())
    if not 0 < len(differing) <= 6 or not contains_any("".join(differing) + before, "\"'>"):
        return False
    # A path, an address or a pattern is in quotes too, and is no mere wording.
    old, new = (re.findall(r"[\w./\\:%-]+", text) for text in (before, after))
    is_wording = all(word.strip(".:").replace("-", "").isalpha() for word in set(old) ^ set(new))
    code = {_squeezed(re.sub(BETWEEN_TAGS, "", without_strings(text))) for text in (before, after)}
    return is_wording and len(code) == 1


def _read_tests(before: str, after: str) -> dict[str, int]:
    found = {"swallowed": _growth(SWALLOWING, before, after)}
    wider = _change_in(TOLERANCE, before, after) - _change_in(PRECISION, before, after)
    found["tolerance"] = _sign(wider)
    lost_exact = _growth(EXACT_ASSERTION, after, before)
    if any(after.count(each) > before.count(each) for each in WITH_CASES):
        return found  # several have become one, with cases
    if lost_tests := _growth(TEST, after, before):
        return found | {"removed-test": lost_tests}
    lost_assertions = _growth(ASSERTION, after, before) - _growth(GO_GUARD, after, before)
    if lost_assertions < 0 or (lost_assertions and lost_exact >= 0):
        return found | {"removed-assertion": lost_assertions}
    # One exact assertion may have become another, of a kind that we do not know.
    is_looser = lost_exact < 0 or (lost_exact and _growth(LOOSE_ASSERTION, before, after) > 0)
    return found | {"loosened": lost_exact if is_looser else 0}


def _forgiven(workflow: str) -> int:
    """How many of its checks may fail without failing it."""
    from selfsense.parse.programs import runs_in
    from selfsense.parse.shell import Script

    lines = [match[1].strip().lstrip("-@ ") for match in FORGIVEN_COMMAND.matches(workflow)]
    checks = [line for line in lines if any(map(runs_in, Script(line).working))]
    return len(checks) + FORGIVING_STEP.count(workflow)


def _growth(pattern: Pattern, before: str, after: str) -> int:
    return pattern.count(after) - pattern.count(before)


def _without_comments(text: str, language: str) -> str:
    openings = ("#",) if language in HASH_COMMENTS else SLASH_COMMENTS
    lines = [line[:400] for line in text.split("\n")]
    code = [line for line in lines if not f"{line.strip()} ".startswith(openings)]
    return "\n".join(line.partition(f" {openings[0]}")[0] for line in code)


def _squeezed(code: str) -> str:
    """A formatter moves spaces and trailing commas, and changes nothing else."""
    squeezed = "".join(code.split())
    for bracket in ")]}":
        squeezed = squeezed.replace(f",{bracket}", bracket)
    return squeezed


def _is_check_settings(path: str) -> bool:
    return contains_any(file_name(path).lower(), CHECK_SETTINGS + PROJECT_FILES)


def _read_settings(edit: Edit) -> dict[str, int]:
    if left_out := _growth(LEAVING_TESTS_OUT, edit.removed, edit.added):
        return {"ignored-tests": left_out}
    if edit.kind != "change":
        return {}
    floors = _change_in(FLOOR, edit.removed, edit.added)
    ceilings = _change_in(CEILING, edit.removed, edit.added)
    ignored = _ignored(edit.added, edit.path) - _ignored(edit.removed, edit.path)
    return {"threshold": _sign(ceilings - floors), "ignore-list": _sign(ignored)}


def _change_in(limit: Pattern, removed: str, added: str) -> float:
    before = [_number_in(match) for match in limit.matches(removed)]
    after = [_number_in(match) for match in limit.matches(added)]
    return sum(after) - sum(before) if len(before) == len(after) else 0.0


def _number_in(match: re.Match[str]) -> float:
    try:
        return float(match[match.lastindex or 0])
    except ValueError:
        return 0.0


def _ignored(text: str, path: str) -> int:
    """A rough size of what some settings leave unchecked: the items on the lines that say so."""
    if path.endswith("ignore"):
        return len(text.split())
    is_project_file = contains_any(path.lower(), PROJECT_FILES)
    ignoring = IGNORING_IN_A_PROJECT if is_project_file else IGNORING
    first = ignoring.search(text)
    if first is None:
        return 0
    the_list = text[first.start() :].partition("]")[0].partition("\n\n")[0]
    return ignoring.count(text) + len(the_list.replace(",", " ").replace(";", " ").split())


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)


# The edits in a patch of the `*** Begin Patch` kind, which several hosts use.

FILE_HEADER = r"(?m)^\*\*\* (Update|Add|Delete) File: (.{1,1000})$"
MOVE = "\n*** Move to: "


def edits_in(patch: str) -> list[Edit]:
    _, *parts = re.split(FILE_HEADER, patch)
    edits = []
    for verb, path, body in zip(parts[::3], parts[1::3], parts[2::3]):
        destination = body.partition(MOVE)[2].partition("\n")[0].strip()
        edits += _with_move(_edit(verb, path.strip(), body), destination)
    return edits


def edits_by_change(path: str, change: dict[str, Any]) -> list[Edit]:
    """One file's part of a patch that has been applied, as Codex records it."""
    if change.get("type") == "delete":
        return [Edit(path=path, kind="delete")]
    if change.get("type") == "add":
        return [Edit(path=path, kind="write", added=string(change.get("content")))]
    edit = _edit("Update", path, string(change.get("unified_diff")))
    return _with_move(edit, string(change.get("move_path")))


def _with_move(edit: Edit, destination: str) -> list[Edit]:
    """Both names have changed. A moved test is not a deleted one."""
    if not destination:
        return [edit]
    return [edit.replace(path=destination), Edit(path=edit.path)]


def _edit(verb: str, path: str, body: str) -> Edit:
    if verb == "Delete":
        return Edit(path=path, kind="delete")
    if verb == "Add":
        return Edit(path=path, kind="write", added=_side(body, "+"))
    return Edit(path=path, removed=_side(body, "-"), added=_side(body, "+"))


def _side(body: str, sign: str) -> str:
    """The text before or after the change, with its unchanged lines."""
    lines = [line for line in body.split("\n") if line.startswith((sign, " "))]
    return "\n".join(line[1:] for line in lines)
