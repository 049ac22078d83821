"""Talking to you at a terminal, and changing a file of yours: shown first, and written whole."""

import codecs
import difflib
import itertools
import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NoReturn

from selfsense.base import files
from selfsense.base.display import without_controls
from selfsense.base.system import folder

REFUSED = 3  # exit codes 1 and 2 report findings


def say(text: str = "", err: bool = False) -> None:
    """Print, keeping the layout and nothing else that a terminal would act on."""
    safe = "\n".join(map(without_controls, text.split("\n")))
    print(safe, file=sys.stderr if err else sys.stdout, flush=True)


def say_json(value: Any) -> None:
    print(json.dumps(value))


def refuse(reason: str) -> NoReturn:
    say(f"selfsense: {reason}", err=True)
    sys.exit(REFUSED)


def confirm(question: str, yes: bool, err: bool = False) -> None:
    if not yes and not agrees(question, err):
        refuse("nothing was changed. To go ahead, give the command again with --yes.")


def agrees(question: str, err: bool = False) -> bool:
    print(f"{question} [y/N]: ", end="", file=sys.stderr if err else sys.stdout, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


# Changing a file of the user's: shown first, written whole, with its links and mode kept.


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
