"""Which of the files that a reply cites do not exist."""

from __future__ import annotations

import os

from selfsense.text.citations import cited_files


def absent(reply: str, folders: list[str]) -> list[str]:
    """Only paths whose folder does exist: one relative to some other place proves nothing."""
    missing = []
    for path in cited_files(reply):
        places = [os.path.join(folder, path) for folder in folders if folder]
        if not any(map(os.path.exists, places)) and any(os.path.isdir(os.path.dirname(place)) for place in places):
            missing.append(path)
    return missing
