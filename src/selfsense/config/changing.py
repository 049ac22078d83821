"""Which HARNESS.md to change, and adding to its end. It needs no libraries."""

from __future__ import annotations

import re
from pathlib import Path

from selfsense.base.repository import repository_root
from selfsense.base.system import folder
from selfsense.base.user_files import Unusable
from selfsense.config import locate

# `splitlines` would also break at form feeds and the like, which Markdown does not.
LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
NEWLINES_BEFORE_BLOCK = 2  # one blank line


def harness_file(personal: bool) -> tuple[Path, str]:
    """The HARNESS.md to change, and its text. It need not exist yet."""
    top = Path(repository_root(".") or Path.cwd())
    if personal:
        path = Path(locate.user_file() or Path(folder("config"), "HARNESS.md"))
    else:
        path = Path(locate.project_file(".") or top / "HARNESS.md")
    if not personal and not path.resolve().is_relative_to(top.resolve()):
        raise Unusable(f"{path} is a link to a file outside this project, so it was not changed.")
    try:
        return path, locate.read(str(path)) if path.exists() else ""
    except ValueError as error:
        raise Unusable(f"{path} cannot be changed: {error}.") from error


def with_block(text: str, block: str) -> str:
    newline = newline_of(text)
    if text.strip():
        ending = text.removeprefix(text.rstrip())
        lacking = max(0, NEWLINES_BEFORE_BLOCK - ending.count("\n"))
        text += newline * lacking
    return text + block.replace("\n", newline)


def newline_of(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
