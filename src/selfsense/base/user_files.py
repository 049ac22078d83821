"""Changing a file of the user's: shown first, written whole, with its links and mode kept."""

import codecs
import difflib
import itertools
import os
import shutil
import tempfile
import time
from pathlib import Path

from selfsense.base import files
from selfsense.base.system import folder


class Unusable(Exception):
    """A file or program of the user's is not as it must be; the message says how."""


def diff(path: Path, before: str, after: str) -> str:
    name = str(path)
    lines = difflib.unified_diff(before.splitlines(), after.splitlines(), name, name, lineterm="")
    return "\n".join(lines)


def write(path: Path, text: str) -> None:
    """A byte-order mark stays if there was one, and so do bytes that were not UTF-8."""
    target = path.resolve()
    data = text.encode("utf-8", "surrogateescape")
    if target.exists() and target.read_bytes().startswith(codecs.BOM_UTF8):
        data = codecs.BOM_UTF8 + data
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".selfsense-") as scratch:
        draft = Path(scratch, target.name)
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)


def back_up(path: Path) -> Path:
    """Beside it; but not in a repository, which may ignore the file and not its copy."""
    place = path.parent
    if any((parent / ".git").exists() for parent in (place.resolve() / path.name).parents):
        place = Path(folder("state"), "backups", files.digest(str(path)))
        files.make_folder(str(place))
    today = time.strftime("%Y%m%d")
    names = (f"{path.name}.{today}-{number}.selfsense-backup" for number in itertools.count(1))
    return Path(
        shutil.copy2(path, next(place / name for name in names if not (place / name).exists()))
    )
