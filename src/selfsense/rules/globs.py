"""Whether a rule's path or glob covers a file."""

from __future__ import annotations

from selfsense.base.system import IGNORES_CASE

ANY_FOLDERS = "**"


def covers(glob: str, path: str, base: str = "") -> bool:
    """As in a .gitignore in the folder `base`: with a slash before its end, it starts there."""
    parts = _names(glob)
    if "/" not in glob.rstrip("/"):
        parts.insert(0, ANY_FOLDERS)
    elif path.startswith("/"):  # it lies outside the project
        return glob.startswith(("/", ANY_FOLDERS)) and _begins(_names(path), parts)
    elif IGNORES_CASE and ANY_FOLDERS not in parts[:1]:
        return _begins(_names(path.lower()), _names(f"{base}/{glob}".lower()))
    return _begins(_names(path), [*_names(base), *parts])


def lies_in(glob: str, folder: str, base: str = "") -> bool:
    """Whether deleting that folder deletes the one in which the glob starts."""
    above = _names(folder)
    return "/" in glob.rstrip("/") and _names(f"{base}/{glob}")[: len(above)] == above != []


def mentions(written: str, path: str) -> bool:
    """A path in prose may start at any folder. A bare name may be in any case."""
    if "/" not in written:
        written, path = written.lower(), path.lower()
    return _begins(_names(path), [ANY_FOLDERS, *_names(written)])


def without_braces(glob: str) -> list[str]:
    before, _, rest = glob.partition("{")
    choices, closed, after = rest.partition("}")
    return [before + choice + after for choice in choices.split(",")] if closed else [glob]


def _names(path: str) -> list[str]:
    return [name for name in path.split("/") if name not in ("", ".")]


def _begins(names: list[str], parts: list[str]) -> bool:
    """Whether the parts match the path, or a folder above it."""
    reached = {0}
    for part in parts:
        if part == ANY_FOLDERS and reached:
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {n + 1 for n in reached if n < len(names) and _is_named(names[n], part)}
    return bool(reached)


def _is_named(name: str, part: str) -> bool:
    if name == part or not any(mark in part for mark in "*?["):
        return name == part
    from fnmatch import fnmatchcase

    return fnmatchcase(name, part)
