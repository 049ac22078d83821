"""The programs that run checks, and those that surely do not."""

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
PACKAGE_FILTERS = frozenset(
    "--filter -F --workspace -w --package -pl --prefix --dir -C --cwd".split()
)
# Flags whose next word is their value, and so is no file.
VALUE_FLAGS = frozenset(
    """-n -p -c -j -W -tags -timeout -count --timeout --config --configuration --project --tb
    --maxfail --reporter --color --format --features --target --with --python --group --extra
    --rootdir --cov --logger --verbosity --framework --ext --max-warnings --test-dir --only
    --output-format""".split()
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
