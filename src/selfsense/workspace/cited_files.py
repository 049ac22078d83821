"""What the disk says about the files that a reply names."""

from __future__ import annotations

import os

from selfsense.ledger.events import Reply
from selfsense.parse.claims import cited_files, files_claimed, statements


def add_to(reply: Reply, folders: list[str]) -> None:
    text = reply.text
    created = files_claimed(statements(text))
    named = dict.fromkeys(cited_files(text) + [path for path in created if "/" in path])
    reply.absent = [path for path in named if _is_absent(path, folders)]
    reply.existing = [path for path in created if any(map(os.path.exists, _places(path, folders)))]


def _places(path: str, folders: list[str]) -> list[str]:
    return [os.path.join(folder, path) for folder in folders if folder]


def _is_absent(path: str, folders: list[str]) -> bool:
    """Only if its folder does exist: a path relative to some other place proves nothing."""
    places = _places(path, folders)
    if any(map(os.path.exists, places)):
        return False
    return any(os.path.isdir(os.path.dirname(place)) for place in places)
