"""Changing a file that is the user's: shown first, written whole or not at all, with its links and mode kept."""

import codecs
import difflib
import os
import shutil
import tempfile
import time
from itertools import count
from pathlib import Path


class Unusable(Exception):
    """A file or program of the user's is not as it must be; the message says how."""


def diff(path: Path, before: str, after: str) -> str:
    return "\n".join(
        difflib.unified_diff(
            before.splitlines(), after.splitlines(), str(path), str(path), lineterm=""
        )
    )


def write(path: Path, text: str) -> None:
    """A byte-order mark stays if there was one, and so do bytes that were not UTF-8."""
    target = path.resolve()
    mark = (
        codecs.BOM_UTF8
        if target.exists() and target.read_bytes().startswith(codecs.BOM_UTF8)
        else b""
    )
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".selfsense-") as scratch:
        draft = Path(scratch, target.name)
        draft.write_bytes(mark + text.encode("utf-8", "surrogateescape"))
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)


def back_up(path: Path) -> Path:
    names = (
        path.with_name(f"{path.name}.{time.strftime('%Y%m%d')}-{n}.selfsense-backup")
        for n in count(1)
    )
    return Path(shutil.copy2(path, next(name for name in names if not name.exists())))
