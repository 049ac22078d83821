"""What kind of source file a path is."""

from __future__ import annotations

from selfsense.base.lists import contains_any
from selfsense.readers.paths import file_name, is_source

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
    name = file_name(path)
    if name.startswith("test_") or contains_any(name, TEST_NAME_PARTS):
        return True
    if name.rpartition(".")[0].endswith(("Test", "Tests", "Spec")):
        return True
    return contains_any(f"/{path.lower()}/", TEST_FOLDERS)
