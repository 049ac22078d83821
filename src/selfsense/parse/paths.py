"""What a path says about a file."""

from __future__ import annotations

from selfsense.base.lists import contains_any, distinct

NOT_SOURCE = tuple(".md .mdx .markdown .txt .rst .adoc .log .out .png .jpg .svg ignore".split())
NOTICES = ("readme", "license", "licence", "changelog", "notice", "authors")
MEMORY_FILES = ("claude.md", "claude.local.md", "agents.md", "memory.md", "user.md")
MEMORY_FOLDERS = ("/memory/", "/.claude/rules/")
AGENT_FOLDERS = ("/.claude/",)
WORKTREES = "/.claude/worktrees"  # each is a whole copy of the project
# `$` begins a variable, which could point anywhere.
SCRATCH_FOLDERS = ("/tmp/", "/private/", "/var/folders/", "/dev/", "$")
LONGEST_EXTENSION = 8
MOST_FILE_NAMES = 30


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def last_parts(path: str, parts: int = 3) -> str:
    return "/".join(path.split("/")[-parts:])


def is_memory(path: str) -> bool:
    """A file that the next session reads by itself."""
    lower = "/" + path.lower()
    is_note = lower.endswith(".md") and contains_any(lower, MEMORY_FOLDERS)
    return is_note or file_name(lower) in MEMORY_FILES


def is_source(path: str) -> bool:
    """A file whose change could change a check's result. Paths inside the project are relative."""
    inside = f"/{path}".rpartition(WORKTREES)[2]
    if path.startswith(SCRATCH_FOLDERS) or contains_any(inside, AGENT_FOLDERS):
        return False
    name = file_name(path).lower()
    return not name.endswith(NOT_SOURCE) and name not in NOTICES


def is_code_folder(path: str) -> bool:
    """Searching one for one thing after another is no repetition, as it is for a log or a file."""
    return "." not in file_name(path)[1:] and "log" not in path.lower()


def file_names_in(output: str) -> list[str]:
    words = output.replace('"', " ").replace(":", " ").split()
    paths = [word for word in words if "/" in word and "." in word[-LONGEST_EXTENSION:]]
    return distinct(file_name(path).strip("`',.)") for path in paths)[:MOST_FILE_NAMES]


EXTENSIONS = {
    "python": "py pyi pyx",
    "js": "js jsx mjs cjs ts tsx mts cts vue svelte astro",
    "go": "go",
    "rust": "rs",
    "jvm": "java kt kts scala groovy clj gradle",
    "dotnet": "cs fs vb csproj fsproj razor",
    "ruby": "rb rake erb",
    "c": "c h cc cpp cxx hpp m mm",
    "php": "php",
    "swift": "swift",
    "dart": "dart",
    "elixir": "ex exs",
    "r": "r",
    "shell": "sh bash zsh ps1",
    "other": "lua zig hs ml jl pl sol tf",
}
MANIFESTS = {
    "python": "pyproject.toml setup.cfg pytest.ini tox.ini mypy.ini ruff.toml",
    "js": "package.json tsconfig.json",
    "go": "go.mod",
    "rust": "cargo.toml",
    "jvm": "pom.xml",
    "ruby": "gemfile",
    "c": "cmakelists.txt",
}
BY_EXTENSION = {
    each: language for language, listed in EXTENSIONS.items() for each in listed.split()
}
BY_NAME = {each: language for language, listed in MANIFESTS.items() for each in listed.split()}
# Where tests cannot run unless the code compiles, and the build is the type check.
COMPILED = ("go", "rust", "jvm", "dotnet", "swift", "c")
TEST_FOLDERS = ("/test/", "/tests/", "/__tests__/", "/spec/", "/e2e/", ".tests/")
TEST_NAME_PARTS = ("_test.", "_tests.", ".test.", ".spec.", "_spec.")


def language_of(path: str) -> str:
    """Empty for a file that no check reads: notes, data, and whatever is outside the project."""
    name = file_name(path).lower()
    language = BY_NAME.get(name) or BY_EXTENSION.get(name.rpartition(".")[2], "")
    if not language or ("." not in name[1:] and name not in BY_NAME):
        return ""
    return language if name in BY_NAME or is_source(path) else ""


def is_test_file(path: str) -> bool:
    return _has_a_tests_name(path) or contains_any(f"/{path.lower()}/", TEST_FOLDERS)


def is_named_as_a_test(path: str) -> bool:
    """Or as the folder of all of them. A helper or a fixture among the tests is not."""
    return _has_a_tests_name(path) or f"/{path.lower().rstrip('/')}/".endswith(TEST_FOLDERS)


def _has_a_tests_name(path: str) -> bool:
    name = file_name(path)
    if name.startswith("test_") or contains_any(name, TEST_NAME_PARTS):
        return True
    return name.rpartition(".")[0].endswith(("Test", "Tests", "Spec"))


def stem_of(path: str) -> str:
    """Its name, less its endings and what marks it as a test."""
    return file_name(path).partition(".")[0].removeprefix("test_").removesuffix("_test")
