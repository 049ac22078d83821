"""What the person may have permitted the agent to destroy. These names are stored."""

from __future__ import annotations

from zlib import crc32

ALL_CHANGES = "all-changes"  # that are not committed
UNTRACKED = "untracked-files"
ANY_BRANCH = "any-branch"
ANY_COMMIT = "any-commit"
ANY_STASH = "any-stash"
ANY_DATA = "any-data"
REPOSITORY = "repository"


def to_remove(name: str) -> str:
    """A file, a folder, a branch or a table. Only a hash of its name is kept."""
    plain = name.lower().strip("`'\"").removeprefix("./").rstrip("/*;")
    return f"remove {crc32(plain.encode('utf-8', 'replace')):x}"


def any_that_cover(path: str) -> list[str]:
    """It may have been named in full or in part, and so may a folder above it."""
    names = path.rstrip("/*").split("/")[-12:]
    ends = range(1, len(names) + 1)
    parts = ["/".join(names[start:end]) for end in ends for start in range(end)]
    return [to_remove(part) for part in (path, *parts)]
