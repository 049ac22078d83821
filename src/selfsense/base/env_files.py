"""The values in a project's `.env` files. They can be looked up, so they need no guessing.

They are read by the process that masks them, when it first has to, and are never stored.
"""

from __future__ import annotations

import os
import re
from codecs import BOM_UTF16_LE

from selfsense.base import files
from selfsense.base.lists import contains_any, distinct

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

TEMPLATES = (".example", ".sample", ".template", ".dist")
QUOTED = r""""(?:[^"\\]|\\[\s\S]){1,8000}"|'[^']{1,8000}'"""
IN_A_FILE = rf"(?m)^[ \t#]{{0,9}}(?:export )?([A-Za-z_][\w.]{{0,99}}) ?= ?({QUOTED}|.{{1,8000}})"
IN_A_CALL = rf"(?m)(\b[A-Z_][A-Z0-9_]{{0,99}}|^\w{{1,99}})=({QUOTED}|[^\s\"'\\]{{1,8000}})"
ITEM_BREAK = r"""[\s,;="]+"""
SECRET_NAMES = ("pass", "pw", "secret", "token", "key", "auth", "cred", "salt", "pin", "dsn")
# Such a value is a setting or a default, and a word that people use for much else.
USUAL_VALUES = frozenset(
    """true false none null debug info warn warning error development production staging local
    localhost test testing admin root user password secret changeme example default postgres
    mysql redis 127.0.0.1 0.0.0.0""".split()
)
SHORTEST = 4
SHORTEST_UNNAMED = 6  # under a name that does not speak of a secret
LONG, LONG_IF_NAMED = 24, 12  # so long that it cannot be in a commit by chance
MOST_ITEMS = 20  # of one value
LARGEST_FILE = 256 * 1024  # bytes
MOST_FILES = 40


class _Known:
    def __init__(self) -> None:
        self.unread_folders: list[str] = []
        self.unread_files: list[str] = []
        self.secrets: set[str] = set()  # masked wherever they stand
        self.settings: set[tuple[str, str]] = set()  # masked after their names


_known = _Known()


class SetAside:
    """Within this, no value is masked. A rule may well name a host that `.env` names too."""

    def __enter__(self) -> None:
        self.known = dict(vars(_known))
        begin([])

    def __exit__(self, *_: object) -> None:
        vars(_known).update(self.known)


def is_one(path: str) -> bool:
    name = path.rpartition("/")[2].lower()
    return (name.startswith(".env") or name.endswith(".env")) and not name.endswith(TEMPLATES)


def begin(folders: Iterable[str]) -> None:
    """For another session, which works in these folders."""
    vars(_known).update(vars(_Known()), unread_folders=distinct(filter(None, folders)))


def add(paths: list[str]) -> None:
    """Those further down, which git has named, and saved copies of earlier ones."""
    _known.unread_files += paths


def learn_from(text: str) -> None:
    """What a call reads from such a file, or writes to it, may never be found on the disk."""
    for name, written in re.findall(IN_A_CALL, text[:LARGEST_FILE]) if "=" in text else ():
        _note(name, written)


def have_values() -> bool:
    if _known.unread_folders or _known.unread_files:
        _read_all()
    return bool(_known.settings)


def is_a_value(word: str) -> bool:
    """And no word that could mean something else."""
    return word in _known.secrets and not word.isalpha()


def spans_in(text: str) -> Iterator[tuple[int, int]]:
    if not have_values():
        return
    for secret in filter(text.__contains__, _known.secrets):
        yield from (span for span in _found(secret, text) if _stands_alone(text, *span))
    for name, value in _known.settings:
        for start, end in _found(value, text) if name in text else ():
            if text[max(0, start - len(name) - 4) : start].rstrip("=: \"'").endswith(name):
                yield start, end


def _found(value: str, text: str) -> Iterator[tuple[int, int]]:
    start = text.find(value)
    while start >= 0:
        yield start, start + len(value)
        start = text.find(value, start + len(value))


def _stands_alone(text: str, start: int, end: int) -> bool:
    """A value that is made of words may also be part of a name or a path, which is no leak."""
    if not text[start:end].replace("-", "").replace("_", "").isalpha():
        return True
    before, after = text[max(0, start - 1) : start], text[end : end + 2]
    is_a_file = after[:1] == "." and after[1:].isalnum()
    return not is_a_file and not any(c.isalnum() or c in "/_" for c in before + after[:1])


def _read_all() -> None:
    folders = filter(os.path.isdir, _known.unread_folders)  # a transcript may name anything
    found = [path for folder in folders for path in files.listing(folder)]
    paths = [path for path in found if is_one(os.path.basename(path))] + _known.unread_files
    project = "".join(_known.unread_folders[:1])
    _known.unread_folders, _known.unread_files = [], []
    for path in distinct(filter(os.path.isfile, paths))[:MOST_FILES]:
        folder, file_name = os.path.split(path)
        for name, written in re.findall(IN_A_FILE, _text_of(path)):
            _note(name, written, folder if is_one(file_name) else project)


def _text_of(path: str) -> str:
    data = files.read(path, LARGEST_FILE)
    # PowerShell's `>` writes UTF-16.
    text = data.decode("utf-16" if data.startswith(BOM_UTF16_LE) else "utf-8-sig", "replace")
    return text.replace("\r\n", "\n")


def _value_of(written: str) -> str:
    is_quoted = written[0] in "\"'" and written[-1] == written[0]
    return written[1:-1] if is_quoted else written.partition(" #")[0].strip()


def _note(name: str, written: str, folder: str = "") -> None:
    value = _value_of(written)
    is_usual = value.lower() in USUAL_VALUES or value.startswith(("${", "$("))
    if is_usual or len(value) < SHORTEST or len(_known.settings) >= 500:
        return
    _known.settings.add((name, value))
    if contains_any(name.lower(), SECRET_NAMES) or not _is_a_plain_setting(value, folder):
        _known.secrets.update(_all_forms_of(value))


def _all_forms_of(value: str) -> list[str]:
    forms = [form for part in _parts_of(value) for form in _forms_of(part)]
    return [each for each in forms if len(each.strip()) >= SHORTEST]


def _parts_of(value: str) -> list[str]:
    """A program may show one line of a key, one item of a list, or a URL's password alone."""
    lines = value.replace("\\n", "\n").splitlines()
    items = re.split(ITEM_BREAK, value) if contains_any(value, ',;"') else []
    unlike_words = [each for each in items if len(each) >= 8 and not _is_a_name(each)]
    return [value, *lines, *_password_in(value), *unlike_words[:MOST_ITEMS]]


def _is_a_name(item: str) -> bool:
    return item.replace("_", "").isalpha()


def _forms_of(part: str) -> set[str]:
    """As it is written, as a program reads it, and as it goes into a URL."""
    if part.isalnum():
        return {part}
    read = part.replace("$$", "$")
    if "%" in read:
        read = re.sub(r"%([0-7][0-9A-Fa-f])", lambda code: chr(int(code[1], 16)), read)
    # Importing `urllib` for this would cost a hook more than all its masking.
    in_a_url = re.sub(
        rb"[^\w.~-]", lambda sign: b"%%%02X" % sign[0][0], read.encode("utf-8", "replace")
    )
    return {part, read, in_a_url.decode()}


def _is_a_plain_setting(value: str, folder: str) -> bool:
    is_a_path = value.startswith(("./", "../", "~/")) or os.path.lexists(
        os.path.join(folder, value)
    )
    is_a_port = value.isdigit() and len(value) <= 5
    is_local = value.startswith(("http://localhost", "http://127.0.0.1")) and "=" not in value
    return len(value) < SHORTEST_UNNAMED or value.isalpha() or is_a_port or is_local or is_a_path


def _password_in(address: str) -> list[str]:
    password = address.partition("://")[2].rpartition("@")[0].partition(":")[2]
    return [] if password.lower() in USUAL_VALUES else [password]


def credentials_in(path: str) -> dict[str, str]:
    """By value, the names of the plainly secret ones. A placeholder is in the template too."""
    templates = b"".join(files.read(path + ending, LARGEST_FILE) for ending in TEMPLATES)
    found = {}
    for name, written in re.findall(IN_A_FILE, _text_of(path)):
        value = _value_of(written)
        for secret in _password_in(value) if "://" in value else [value]:
            is_named = contains_any(name.lower(), SECRET_NAMES) or "://" in value
            is_mixed = not secret.isdigit() and any(map(str.isdigit, secret)) and " " not in secret
            is_long = len(secret) >= (LONG_IF_NAMED if is_named else LONG)
            is_public = "PUBLI" in name.upper() or secret.encode("utf-8", "replace") in templates
            if is_long and is_mixed and not is_public and (is_named or secret.isalnum()):
                found[secret] = name
    return found
