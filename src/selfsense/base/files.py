"""Reading and writing our own files: private to the user, and never half written."""

from __future__ import annotations

import json
import os
import time
import zlib

from selfsense.base.record import mapping
from selfsense.base.system import try_lock

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any


# Only the user may read what we store.
FILE_MODE = 0o600
FOLDER_MODE = 0o700
LONGEST_LINE = 4096


def private(path: str, flags: int) -> int:
    """An opener for `open` that makes the folders it needs."""
    try:
        return os.open(path, flags, FILE_MODE)
    except FileNotFoundError:
        make_folder(os.path.dirname(path))
        return os.open(path, flags, FILE_MODE)


def make_folder(path: str) -> None:
    """One level at a time, since `makedirs` gives its mode only to the last."""
    parent = os.path.dirname(path)
    if parent != path and not os.path.isdir(parent):
        make_folder(parent)
    os.makedirs(path, FOLDER_MODE, exist_ok=True)


def replace(path: str, data: bytes | Iterable[bytes]) -> None:
    draft = f"{path}.{os.getpid()}.tmp"
    try:
        with open(draft, "wb", opener=private) as file:
            file.writelines([data] if isinstance(data, bytes) else data)
        os.replace(draft, path)
    except BaseException:
        remove(draft)
        raise


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except OSError:
        pass


def from_json(data: bytes) -> Any:
    """Raises ValueError. Tool output may hold anything, so bad UTF-8 and control codes pass."""
    text = data.decode("utf-8", "replace").removeprefix("\ufeff")
    try:
        return json.loads(text, strict=False)
    except RecursionError as error:
        raise ValueError("the JSON is nested too deeply") from error


def to_json(value: object) -> bytes:
    """Compact UTF-8."""
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=_stored)
    return text.encode("utf-8", "replace")


def _stored(record: Any) -> Any:
    return record.stored()


def read_json(path: str) -> Any:
    with open(path, "rb") as file:
        return from_json(file.read())


def object_in(data: bytes) -> dict[str, Any]:
    """Empty if it is damaged, or is some other kind of JSON."""
    try:
        return mapping(from_json(data))
    except ValueError:
        return {}


def sealed(data: bytes) -> bytes:
    """With a checksum on a last line, for a cache that must not be believed once it is damaged."""
    return b"%s\n%08x" % (data, zlib.crc32(data))


def unsealed(stored: bytes) -> bytes:
    """Nothing, if it is damaged."""
    data = stored.rpartition(b"\n")[0]
    return data if sealed(data) == stored else b""


def first_line(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.readline(LONGEST_LINE).strip()
    except OSError:
        return ""


def listing(path: str) -> list[str]:
    """The paths in a folder, sorted; none if it does not exist."""
    try:
        return [os.path.join(path, name) for name in sorted(os.listdir(path))]
    except OSError:
        return []


def claim(path: str) -> bool:
    """Create an empty marker. True for the one caller that made it."""
    try:
        os.close(private(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY))
    except OSError:
        return False
    return True


def digest(text: str) -> str:
    """A short name that stands for some text."""
    data = text.encode("utf-8", "replace")
    return f"{zlib.crc32(data):08x}{zlib.crc32(data[::-1]):08x}"


def read(path: str, most: int = -1) -> bytes:
    """Nothing, if it cannot be read."""
    try:
        with open(path, "rb") as file:
            return file.read(most)
    except OSError:
        return b""


def read_object(path: str) -> dict[str, Any]:
    """Empty if it is missing or damaged."""
    return object_in(read(path))


def read_sealed(path: str) -> dict[str, Any]:
    """Empty if it is missing or damaged."""
    return object_in(unsealed(read(path)))


def keep_sealed(path: str, stored: dict[str, Any]) -> None:
    """For a cache, which can be made again if this fails."""
    try:
        replace(path, sealed(to_json(stored)))
    except OSError:
        pass


# A lock between processes, which a dead one cannot go on holding.

PATIENCE = 1.0  # seconds


class Lock:
    def __init__(self, path: str) -> None:
        self.path = path

    def __enter__(self) -> bool | None:
        return self.take()

    def __exit__(self, *_: object) -> None:
        self.release()

    def take(self) -> bool | None:
        """Whether it came in time; None if this file system has no locks."""
        self.descriptor = private(self.path, os.O_CREAT | os.O_RDWR)
        deadline = time.monotonic() + PATIENCE
        while (taken := try_lock(self.descriptor)) is False and time.monotonic() < deadline:
            time.sleep(0.004)
        return taken

    def release(self) -> None:
        os.close(self.descriptor)
