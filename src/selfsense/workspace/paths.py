"""Naming the files of a worktree, and knowing those that only tools write."""

from __future__ import annotations

import os

from selfsense.base.repository import repository_root
from selfsense.base.system import portable

BYPRODUCT_ENDINGS = (".pyc", ".DS_Store", ".coverage", ".swp")
# These are taken for output only if git ignores them too.
OUTPUT_FOLDERS = frozenset(
    """build dist out target bin obj coverage htmlcov venv .venv .tox .nox .next .nuxt .turbo
    .gradle .vite .terraform .svelte-kit .build deriveddata test-results""".split()
)
OUTPUT_ENDINGS = (".log", ".tmp", ".o", ".class", ".tsbuildinfo")


def is_byproduct(path: str) -> bool:
    """Nobody's work is in it, whether or not the repository has thought to ignore it."""
    if path.endswith(BYPRODUCT_ENDINGS) or ".egg-info/" in path:
        return True
    inside = "/" + path
    return "/__pycache__/" in inside or "/node_modules/" in inside


def is_output(ignored_path: str) -> bool:
    lower = ignored_path.lower()
    folders = lower.split("/")[:-1]
    is_a_cache = any(name.startswith(".") and name.endswith("cache") for name in folders)
    is_named_so = lower.endswith(OUTPUT_ENDINGS) or not OUTPUT_FOLDERS.isdisjoint(folders)
    return is_a_cache or is_named_so or is_byproduct(ignored_path)


def is_among(path: str, listed: set[str]) -> bool:
    """Whether it is listed, or lies in a folder that is listed with a slash at its end."""
    while path and path not in listed:
        folder = path.rstrip("/").rpartition("/")[0]
        path = folder and f"{folder}/"
    return bool(path)


def worktree_of(path: str) -> str | None:
    """None outside a repository, and in one that takes in the whole home folder."""
    root = repository_root(path)
    if root is None:
        return None
    home = os.path.realpath(os.path.expanduser("~"))
    return None if is_within(home, os.path.realpath(root)) else root


def is_within(path: str, folder: str) -> bool:
    return f"{path}{os.sep}".startswith(os.path.join(folder, ""))


def relative(path: str, folder: str) -> str:
    """A path outside the folder stays absolute, as in the ledger."""
    return portable(os.path.normpath(path)).removeprefix(portable(folder).rstrip("/") + "/")


def is_reached_plainly(root: str, path: str) -> bool:
    """No link or `..` on the way to it leads out of the worktree, or into git's own folder."""
    if not {"", ".", "..", ".git"}.isdisjoint(portable(path).lower().split("/")):
        return False
    expected = os.path.dirname(os.path.normpath(os.path.join(os.path.realpath(root), path)))
    return os.path.realpath(expected) == expected and is_within(expected, os.path.realpath(root))
