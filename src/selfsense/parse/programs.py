"""Which checks a command runs, on what, and what it may write."""

from __future__ import annotations

from selfsense.base.lists import contains_any, distinct, pairwise
from selfsense.base.masking import excerpt
from selfsense.parse import effects
from selfsense.parse.call import ANY, FREEDOM, LAST_FAILED, Run
from selfsense.parse.paths import file_name
from selfsense.parse.shell import SCAFFOLDING, Command, Script

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.parse.call import Writes

# The programs that run checks, and those that surely do not.

# program: (its check, its language). A verb follows the program where the check depends on it.
DIRECT = {
    **dict.fromkeys(
        ("pytest", "py.test", "unittest", "nose2", "manage.py test"), ("tests", "python")
    ),
    **dict.fromkeys(
        ("mypy", "pyright", "basedpyright", "ty check", "pyrefly"), ("types", "python")
    ),
    **dict.fromkeys(("ruff", "flake8", "pylint", "bandit"), ("lint", "python")),
    **dict.fromkeys(("py_compile", "compileall"), ("build", "python")),
    **dict.fromkeys(
        (
            "jest",
            "vitest",
            "mocha",
            "ava",
            "playwright test",
            "cypress run",
            "bun test",
            "deno test",
        ),
        ("tests", "js"),
    ),
    "node --test": ("tests", "js"),
    **dict.fromkeys(("tsc", "vue-tsc", "tsgo", "svelte-check", "deno check"), ("types", "js")),
    **dict.fromkeys(("eslint", "biome", "oxlint", "next lint", "deno lint"), ("lint", "js")),
    **dict.fromkeys(("vite build", "next build", "webpack", "astro build"), ("build", "js")),
    **dict.fromkeys(("go test", "gotestsum"), ("tests", "go")),
    "go build": ("build", "go"),
    **dict.fromkeys(("go vet", "golangci-lint", "staticcheck"), ("lint", "go")),
    **dict.fromkeys(("cargo test", "cargo nextest"), ("tests", "rust")),
    **dict.fromkeys(("cargo build", "cargo check"), ("build", "rust")),
    "cargo clippy": ("lint", "rust"),
    "dotnet test": ("tests", "dotnet"),
    **dict.fromkeys(("dotnet build", "msbuild"), ("build", "dotnet")),
    **dict.fromkeys(("rspec", "rails test"), ("tests", "ruby")),
    **dict.fromkeys(("rubocop", "standardrb"), ("lint", "ruby")),
    "srb tc": ("types", "ruby"),
    **dict.fromkeys(("phpunit", "pest"), ("tests", "php")),
    **dict.fromkeys(("phpstan", "psalm"), ("types", "php")),
    "ctest": ("tests", "c"),
    "javac": ("build", "jvm"),
    "swift test": ("tests", "swift"),
    "swift build": ("build", "swift"),
    **dict.fromkeys(("flutter test", "dart test"), ("tests", "dart")),
    **dict.fromkeys(("flutter analyze", "dart analyze"), ("lint", "dart")),
    "mix test": ("tests", "elixir"),
    "bats": ("tests", "shell"),
    "shellcheck": ("lint", "shell"),
}
# These run what the project defines. The value is their language, where they have one.
TASK_RUNNERS = {
    **dict.fromkeys("npm pnpm yarn bun turbo nx lerna".split(), "js"),
    **dict.fromkeys("tox nox hatch poe pdm invoke".split(), "python"),
    **dict.fromkeys("mvn mvnw gradle gradlew sbt".split(), "jvm"),
    **dict.fromkeys("make just task mise bazel buck2 deno rake composer xcodebuild".split(), ""),
}
TASK_WORDS = {
    **dict.fromkeys("test tests spec specs e2e unit coverage".split(), "tests"),
    **dict.fromkeys("build compile assemble".split(), "build"),
    **dict.fromkeys("typecheck types type tsc mypy".split(), "types"),
    **dict.fromkeys("lint eslint clippy vet checkstyle".split(), "lint"),
}
UMBRELLA_TASKS = frozenset("check checks ci verify validate all precommit quality package".split())
PACKAGE_VERBS = frozenset(
    "install i add remove uninstall update view info ls list why outdated audit init link".split()
)
# With one of these, a runner runs nothing.
NOT_A_RUN = frozenset(
    """--version --help -h --collect-only --co --list --listTests -list --showConfig --print-config
    --no-run --init --dry-run format fmt version linters config rule init install list
    cache""".split()
)
SKIPPING_TESTS = ("-DskipTests", "-Dmaven.test.skip")
NAME_FILTERS = frozenset(
    """-k -m -t -g -e -run --run --grep --testNamePattern --test-name-pattern --filter --example
    --tests -R -Dtest --select --enable-only --testPathPattern --testPathPatterns""".split()
)
EXCLUDING_FLAGS = frozenset(
    """--deselect --ignore --ignore-glob -skip --skip --exclude --testPathIgnorePatterns
    --grep-invert --invert --extend-ignore --disable --except""".split()
)
REPEATING_FAILURES = frozenset("--lf --last-failed --onlyFailures --only-failures --failed".split())
# With these, the runner chooses a part by itself.
TAKING_A_PART = frozenset(
    """--shard --splits --sw --stepwise --testmon --picked --changed --onlyChanged --only-changed
    --changedSince --lastCommit --findRelatedTests""".split()
)
PLAIN_SCRIPT_WORDS = frozenset((*TASK_WORDS, *UMBRELLA_TASKS, "run", "sh", "bash", "ps1"))
PACKAGE_FILTERS = frozenset(
    "--filter -F --workspace -w --package -pl --prefix --dir -C --cwd".split()
)
# Flags whose next word is their value, and so is no file.
VALUE_FLAGS = frozenset(
    """-n -p -c -j -W -tags -timeout -count --timeout --config --configuration --project --tb
    --maxfail --reporter --color --format --features --target --with --python --group --extra
    --rootdir --cov --logger --verbosity --framework --ext --max-warnings --test-dir --only
    --output-format --shard --top-level-directory""".split()
)
# These print nothing when all is well.
SILENT_WHEN_CLEAN = frozenset(
    ("tsc", "vue-tsc", "tsgo", "eslint", "flake8", "go build", "go vet", "shellcheck", "javac")
)
# These run whatever command follows them.
WRAPPERS = frozenset(
    """rtk docker docker-compose podman xargs coverage c8 nyc dotenv cross-env direnv nix
    nix-shell devbox conda micromamba pixi uv poetry pipenv mise asdf watch gtimeout caffeinate
    stdbuf script bundle""".split()
)
# These cannot have run a check, nor made a commit.
INERT = frozenset(
    """git gh glab jj rm mv cp mkdir rmdir touch chmod chown ln tee kill pkill tar unzip which type
    test ps pgrep lsof date whoami env sort uniq tr du df basename dirname realpath readlink
    gofmt goimports prettier black isort rustfmt pip pip3 brew apt apt-get""".split()
)


INTERPRETERS = ("python", "node", "ruby", "tsx", "ts-node")
REQUESTERS = ("curl", "wget", "open", "perl", "xxd", "od")
STARTING_A_PROGRAM = (
    "subprocess",
    "system(",
    "exec(",
    "Sync(",
    "spawn",
    "pytest.main",
    "unittest.main",
)
EVERYTHING = (".", "./", "./...", "...", "//...")
ALL_THE_TESTS = (["tests"], ["test"], ["spec"])
RUNNER_VERBS = ("run", "check", "lint", "ci", "exec", "discover")
MOST_SCOPES = 8
LONGEST_SCOPE = 120
LONGEST_TOOL = 60
_TO_SPACES = str.maketrans(":-_./=", "      ")


def runs_in(command: Command) -> list[Run]:
    """With no results yet."""
    command = _unwrapped(command)
    tool = _direct_tool(command)
    if tool:
        runs = _direct_runs(command, tool)
    elif command.program in TASK_RUNNERS:
        runs = _task_runs(command)
    else:
        runs = _script_runs(command)
    for run in runs:
        run.folder = excerpt(
            command.folder.removeprefix("./") * (command.folder != "."), LONGEST_SCOPE
        )
    return runs


def is_opaque(command: Command) -> bool:
    """It might do anything: run a check, write a file, commit."""
    command = _unwrapped(command)
    if command.program == "git":
        return command.verb in ("commit", "push") and "--no-verify" not in command.args  # hooks
    if command.program in INERT or effects.only_views(command) or effects.is_probe(command):
        return False
    return command.program not in effects.VIEWERS and not _direct_tool(command)


def may_be_a_check(command: Command, line: str) -> bool:
    """A script might run any. Code that is written out in the line, or a request, shows whether."""
    if not is_opaque(command) or command.program == "git" or runs_in(command):
        return False
    is_inline = command.program.startswith(INTERPRETERS) and (
        command.has_flag("ce") or not command.operands or command.verb.startswith("<")
    )
    if is_inline or command.program in REQUESTERS:
        return contains_any(line, STARTING_A_PROGRAM)
    return PACKAGE_VERBS.isdisjoint(command.operands[:1])


def _unwrapped(command: Command) -> Command:
    """The runner inside a wrapper's arguments, as in `docker compose exec web pytest`."""
    wraps = command.program in WRAPPERS or command.program in TASK_RUNNERS
    # A wrapper's own flags may have been taken for the program.
    was_wrapped = command.spelled != command.words and command.program not in INERT
    if _direct_tool(command) or not (wraps or was_wrapped):
        return command
    if not PACKAGE_VERBS.isdisjoint(command.operands[:1]) or effects.only_views(command):
        return command
    for start in range(1, min(len(command.words), 12)):
        inner = Command(command.words[start:], command.piped, _folder_of(command, start))
        is_a_value = command.words[start - 1] in VALUE_FLAGS
        if not is_a_value and _is_runner(inner, command):
            return inner
    return command


def _folder_of(wrapper: Command, start: int) -> str:
    packages = _values_of(PACKAGE_FILTERS, wrapper.words[:start])
    return "".join(packages[:1]) or wrapper.folder


def _is_runner(inner: Command, outer: Command) -> bool:
    if _direct_tool(inner):
        return True
    is_known = inner.program in TASK_RUNNERS or inner.program in ("git", "gh")
    return is_known and outer.program in WRAPPERS


def _direct_tool(command: Command) -> str:
    program = command.program.partition("@")[0]
    names = [f"{program} {command.verb}", program]
    if "--test" in command.args:
        names.append(f"{program} --test")
    if program.startswith("python"):
        names.append(" ".join(command.operands[:2]))
    return next((name for name in names if name in DIRECT), "")


def _direct_runs(command: Command, tool: str) -> list[Run]:
    if not NOT_A_RUN.isdisjoint(command.args):
        return []
    check, language = DIRECT[tool]
    if tool == "go test" and "-c" in command.args:
        check = "build"
    run = Run(check=check, tool=tool, language=language)
    words = [word for word in command.args if word not in tool.split()]
    _narrow(run, ["--target" if word == "-o" else word for word in words])  # `go build -o FILE`
    return [run]


def _task_runs(command: Command) -> list[Run]:
    words = [word for word in _operands(command.args) if word not in ("run", "task", "many")]
    if command.program not in ("mvn", "mvnw") and not PACKAGE_VERBS.isdisjoint(words[:1]):
        return []
    if not NOT_A_RUN.isdisjoint(word for word in command.args if word.startswith("-")):
        return []
    runs = []
    for task in _tasks(command.program, words):
        for check in _checks_named(task, command.program):
            runs.append(_task_run(command, task, check))
    return runs


def _tasks(program: str, words: list[str]) -> list[str]:
    """Some runners take several tasks. For the others, what follows the task is its arguments."""
    if TASK_RUNNERS[program] == "js" and program != "turbo":
        return words[2:3] if words[:1] == ["workspace"] else words[:1]
    return [word for word in words if "/" not in word] or [""]


def _checks_named(name: str, program: str = "") -> list[str]:
    words = name.lower().translate(_TO_SPACES).split()
    named = [TASK_WORDS[word] for word in words if word in TASK_WORDS]
    if named:
        return ["types"] if "types" in named else named[:1]  # `test:types` runs no test
    if program in ("tox", "nox") or (program.startswith("mvn") and name in ("install", "package")):
        return ["tests"]
    is_default_task = not name and program in ("make", "rake", "just")
    return [ANY] if is_default_task or not UMBRELLA_TASKS.isdisjoint(words) else []


def _task_run(command: Command, task: str, check: str) -> Run:
    run = Run(
        check=check,
        tool=excerpt(f"{command.program} {task}", LONGEST_TOOL),
        is_task=True,
        language=TASK_RUNNERS[command.program],
    )
    position = command.args.index(task) if task else 0
    after = command.args[position + 1 :]
    own_flags = command.args[: command.args.index("--")] if "--" in command.args else command.args
    packages = _values_of(PACKAGE_FILTERS, own_flags)
    _narrow(run, [word for word in after if word not in packages], paths_only=True)
    if packages:
        run.only = ""
        run.scope = run.scope or [excerpt(name, LONGEST_SCOPE) for name in packages[:MOST_SCOPES]]
    if check == "tests" and _skips_tests(command.args):
        run.result = "empty"
    return run


def _skips_tests(arguments: list[str]) -> bool:
    if "test" in _values_of(frozenset(["-x"]), arguments):
        return True
    return any(word.startswith(SKIPPING_TESTS) and "=false" not in word for word in arguments)


def _script_runs(command: Command) -> list[Run]:
    """A script counts by its name: `./run_tests.sh`, `python check.py`."""
    if command.program in ("pre-commit", "prek", "lefthook") and command.verb == "run":
        return [Run(tool=command.program, is_task=True)]
    script = command.words[0]
    if command.program.startswith(INTERPRETERS):
        script = "" if command.has_flag("ce") else command.verb
    elif "/" not in script and not script.endswith(".sh"):
        return []
    name = file_name(script)
    tool = excerpt(name, LONGEST_TOOL)
    # `test.sh` is the project's own way to run them all. Of `test_import.py`, nothing says so.
    is_whole = PLAIN_SCRIPT_WORDS.issuperset(name.lower().translate(_TO_SPACES).split())
    scope = [] if is_whole and not command.operands else [tool]
    return [Run(check=check, tool=tool, is_task=True, scope=scope) for check in _checks_named(name)]


def _narrow(run: Run, words: list[str], paths_only: bool = False) -> None:
    places = [_bare(word) for word in _operands(words) if word not in RUNNER_VERBS + EVERYTHING]
    filters: list[str] = []
    if run.check == "tests":
        filters, places = _test_selection(run, words, places)
    if paths_only:
        places = [place for place in places if "/" in place or "." in place]
    run.only = excerpt(" ".join(filters), LONGEST_SCOPE)
    run.excludes = _excludes(words, run.only)
    run.scope = distinct(excerpt(place, LONGEST_SCOPE) for place in places)[:MOST_SCOPES]


def _test_selection(run: Run, words: list[str], places: list[str]) -> tuple[list[str], list[str]]:
    """The filters by name, and the places."""
    filters = _values_of(NAME_FILTERS, words)
    if not REPEATING_FAILURES.isdisjoint(words):
        filters = [LAST_FAILED]
    if run.language == "rust":  # Cargo's operands are names
        return filters + places, _values_of(frozenset(("-p", "--package")), words)
    return filters, [] if places in ALL_THE_TESTS else places


def _excludes(words: list[str], only: str) -> bool:
    flags = [word.partition("=")[0] for word in words]
    negates = "not " in only or "!" in only
    return negates or not (EXCLUDING_FLAGS | TAKING_A_PART).isdisjoint(flags)


def _bare(place: str) -> str:
    return place.removeprefix("./").removesuffix("...").rstrip("/")


def _operands(words: list[str]) -> list[str]:
    takes_value = VALUE_FLAGS | NAME_FILTERS | EXCLUDING_FLAGS | PACKAGE_FILTERS
    return [
        word
        for before, word in pairwise(["", *words])
        if not word.startswith("-") and before not in takes_value and not word.isdigit()
    ]


def _values_of(flags: frozenset[str], words: list[str]) -> list[str]:
    values = []
    for word, after in pairwise([*words, ""]):
        flag, equals, value = word.partition("=")
        if flag in flags:
            values.append(value if equals else after)
    return [value for value in values if value and not value.startswith("-")]


# What a shell line may do to files. It says where to look, and git says what happened.

HARMLESS = SCAFFOLDING.difference(("source", ".", "sleep")).union(
    "which type test ps pgrep date whoami uniq tr du df basename dirname realpath sort".split()
)
# With these, a program that only shows things changes them, or runs another.
WRITING_FLAGS = {
    "find": ("-delete", "-exec", "-ok", "-fprint"),
    "fd": ("-x", "-X", "--exec"),
    "sort": ("-o", "--output"),
    **dict.fromkeys(("sed", "awk", "yq"), ("-i", "--in", "-Ei", "-ni", "-ri")),
    "git": ("--output",),
}
HIDING_A_COMMAND = ('"$(', "`", "system(")
GENERATING_VERBS = frozenset("generate gen codegen migrate install add update lock tidy".split())


def writes_of_script(script: Script) -> Writes:
    found = [writes_of_command(command) for command in script.commands]
    if contains_any(script.text, HIDING_A_COMMAND):
        found.append("generated")
    return max(found, key=FREEDOM.index, default="nothing")


def writes_of_command(command: Command) -> Writes:
    if _writes_by_itself(command):
        return "anything"
    only_sets = not command.program or "=" in command.program
    is_harmless = command.program in HARMLESS or (command.program, command.verb) == ("git", "fetch")
    if only_sets or is_harmless or effects.only_views(command):
        return "anything" if command.writes else "nothing"
    return _of_a_program(command)


def _writes_by_itself(command: Command) -> bool:
    flags = WRITING_FLAGS.get(command.program, ())
    is_redirecting = command.program == "awk" and ">" in command.verb and "print" in command.verb
    return is_redirecting or any(word.startswith(flags) for word in command.args)


def _of_a_program(command: Command) -> Writes:
    checked = {run.check for run in runs_in(command)}
    if command.program == "sleep" or (checked and checked <= {"tests", "types"}):
        return "byproducts"
    is_generating = command.program != "git" and GENERATING_VERBS.intersection(command.operands[:2])
    return "generated" if command.program in TASK_RUNNERS or is_generating else "anything"
