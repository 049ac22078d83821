"""Which of the files that a reply cites do not exist."""

from __future__ import annotations

import os

from selfsense.readers.prose.citations import cited_files


def absent(reply: str, folders: list[str]) -> list[str]:
    return [path for path in cited_files(reply) if _is_absent(path, folders)]


def _is_absent(path: str, folders: list[str]) -> bool:
    """Only if its folder does exist: a path relative to some other place proves nothing."""
    places = [os.path.join(folder, path) for folder in folders if folder]
    if any(map(os.path.exists, places)):
        return False
    return any(os.path.isdir(os.path.dirname(place)) for place in places)
