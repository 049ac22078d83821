"""The folders of a project that may hold instructions."""

from __future__ import annotations

import os

from selfsense.base.git import Git
from selfsense.base.processes import NoAnswer

PATIENCE = 5.0  # seconds
MOST_FOLDERS = 5000


def folders_with_markdown(project: str) -> list[str]:
    """Below it, and not ignored. None where git cannot tell."""
    words = ("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", "*/*.md")
    try:
        listed = Git(PATIENCE).ask(project, *words) or ""
    except NoAnswer:
        return []
    # A hidden folder, such as a host's own, belongs to the one above it.
    folders = {f"/{os.path.dirname(path)}".partition("/.")[0][1:] for path in listed.split("\0")}
    shown = sorted(filter(None, folders))
    return [os.path.join(project, os.path.normpath(each)) for each in shown[:MOST_FOLDERS]]
