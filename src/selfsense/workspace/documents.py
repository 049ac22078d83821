"""Finding a project's instruction files and its `.env` files, outside a session."""

from __future__ import annotations

import os
from functools import lru_cache

from selfsense.base import env_files
from selfsense.base.git import Git
from selfsense.base.processes import NoAnswer
from selfsense.base.repository import main_checkout
from selfsense.workspace.paths import root_of
from selfsense.workspace.restore_points import RestorePoints

PATIENCE = 5.0  # seconds


def use_env_files_of(project: str) -> None:
    """From now on their values are masked."""
    env_files.begin([project])
    if os.path.isdir(project):
        env_files.add(_ignored_env_files(project) + _saved_env_files(project))


@lru_cache(maxsize=64)
def _saved_env_files(project: str) -> list[str]:
    """The latest first. A session may have seen values that have been changed since."""
    root = root_of(project)
    if root is None:
        return []
    points = RestorePoints(main_checkout(root))
    latest_first = reversed(points.entries())
    return [points.path_of(each.id) for each in latest_first if env_files.is_one(each.path)]


@lru_cache(maxsize=64)  # a report reads many sessions of each project
def _ignored_env_files(project: str) -> list[str]:
    listed = _listed(project, "--others", "--ignored", "--exclude-standard", "--directory", ":/")
    return [os.path.join(project, path) for path in listed if env_files.is_one(path)]


def folders_with_markdown(project: str) -> list[str]:
    """Below it, and not ignored. None where git cannot tell."""
    listed = _listed(project, "--cached", "--others", "--exclude-standard", "--", "*/*.md")
    # A hidden folder, such as a host's own, belongs to the one above it.
    folders = {f"/{os.path.dirname(path)}".partition("/.")[0][1:] for path in listed}
    shown = sorted(filter(None, folders))
    return [os.path.join(project, os.path.normpath(each)) for each in shown[:5000]]


def files_named(top: str, name: str) -> list[str]:
    """In the folders below it, and not ignored."""
    listed = _listed(top, "--cached", "--others", "--exclude-standard", "--", f"*/{name}")
    return [os.path.join(top, path) for path in listed if path]


def _listed(project: str, *options: str) -> list[str]:
    """By `git ls-files`. Nothing where git cannot tell."""
    try:
        return (Git(PATIENCE).ask(project, "ls-files", "-z", *options) or "").split("\0")
    except NoAnswer:
        return []
