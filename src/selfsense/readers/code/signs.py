"""Signs in source text that a check was made easier, or that work was left undone."""

from __future__ import annotations

from selfsense.base.patterns import Pattern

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
    r"|\.not\.to|\b[aA]ssert\w{0,3}[._]?(?:True|In|IsNotNone|NotNull|NotNil|Almost|Greater"
    r"|Less|Regex|ok)"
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
