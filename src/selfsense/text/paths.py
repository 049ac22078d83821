"""What a path says about a file."""

from __future__ import annotations

NOT_SOURCE = (".md", ".mdx", ".markdown", ".txt", ".rst", ".adoc", ".log", ".out", ".png", ".jpg", ".svg", "ignore")
NOTICES = ("readme", "license", "licence", "changelog", "notice", "authors")
MEMORY_FILES = ("claude.md", "claude.local.md", "agents.md", "memory.md", "user.md")
SCRATCH_FOLDERS = ("/tmp/", "/private/", "/var/folders/", "/dev/")


def is_memory(path: str) -> bool:
    """A file that the next session reads by itself."""
    lower = "/" + path.lower()
    notes = lower.endswith(".md") and ("/memory/" in lower or "/.claude/rules/" in lower)
    return notes or lower.rpartition("/")[2] in MEMORY_FILES


def is_source(path: str) -> bool:
    """A file whose change could change the result of a check. Paths inside the project are relative."""
    name = path.lower().rpartition("/")[2]
    aside = path.startswith((*SCRATCH_FOLDERS, "$"))
    return not (aside or name.endswith(NOT_SOURCE) or name in NOTICES or "/.claude/" in "/" + path)


def is_haystack(path: str) -> bool:
    """A folder of code: searching it for one thing after another is no repetition, as it is for a log or a file."""
    return "." not in path.rpartition("/")[2][1:] and "log" not in path.lower()


def file_names(output: str) -> list[str]:
    """The last parts of the paths in some output."""
    paths = [word for word in output.replace('"', " ").replace(":", " ").split() if "/" in word and "." in word[-8:]]
    return list(dict.fromkeys(path.rpartition("/")[2].strip("`',.)") for path in paths))[:30]


def tail(path: str, parts: int = 3) -> str:
    return "/".join(path.split("/")[-parts:])
