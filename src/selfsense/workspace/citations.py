"""Looking up what a reply cites: files, their lines and words, and commits."""

from __future__ import annotations

import os
import re

from selfsense.base import files
from selfsense.base.lists import contains_any
from selfsense.base.masking import excerpt
from selfsense.ledger.events import Citation, Reply
from selfsense.parse.claims import cited_files, files_claimed, statements
from selfsense.parse.paths import file_name
from selfsense.parse.text import has, is_foreign, phrases, sentences, spaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

FILE = r"(?<![\w/.:@-])((?:[\w.-]{1,60}/){0,12}[\w.-]{1,80}\.[a-z]{1,5})"
A_LINE = rf"{FILE}(?::|`?,? (?:at |on )?\(?line )(\d{{1,6}})\b"
A_QUOTATION = (
    rf"{FILE}`?(?::\d{{1,6}}`?)? (?:\w{{1,12}} )?(?:says|states|reads|specifies)(?: that)?[:,]? "
    r"[*_]{0,2}[\"“]([^\"”]{20,300})[\"”]"
)
A_COMMIT = (
    r"(?i)\b(?:commit|committed|pushed)\b[^.]{0,40}?"
    r"(?<![\w/#-])([0-9a-f]{7,12}|[0-9a-f]{40})\b(?![/-])"
)
SPEAKING_OF_ABSENCE = phrases(
    "deleted, removed, renamed, moved, exist, exists, old, was, would, example"
)
LARGEST_FILE = 2 * 1024 * 1024
LARGEST_TRANSCRIPT = 64 * 1024 * 1024
# Marks of a transcript's lines that hold a prompt or a result, in any host.
HEARD = (b'"role":"user"', b'"role": "user"', b'output"', b'"tool_result"', b'"attachment"')


def look_up(
    reply: Reply, folders: list[str], roots: list[str], all_heard: Callable[[], bytes]
) -> None:
    """`roots` are the worktrees in which the session has worked."""
    created = files_claimed(statements(reply.text))
    named = dict.fromkeys(cited_files(reply.text) + [path for path in created if "/" in path])
    reply.absent = [path for path in named if _is_absent(path, folders)]
    reply.existing = [
        path for path in created if any(map(os.path.exists, _places_of(path, folders)))
    ]
    found = []
    for sentence in [] if is_foreign(reply.text) else sentences(reply.text)[:80]:
        found += (
            _commits(sentence, roots) + _quotations(sentence, folders) + _lines(sentence, folders)
        )
    # What it has read somewhere may be about another version, or another repository.
    heard = all_heard() if found else b""
    reply.unfounded = [
        each for each in found if each.cited.encode("utf-8", "replace") not in heard
    ][:4]


def _places_of(path: str, folders: list[str]) -> list[str]:
    return [os.path.join(folder, path) for folder in folders if folder]


def _is_absent(path: str, folders: list[str]) -> bool:
    """Only if its folder does exist: a path relative to some other place proves nothing."""
    places = _places_of(path, folders)
    if any(map(os.path.exists, places)):
        return False
    return any(os.path.isdir(os.path.dirname(place)) for place in places)


def _content_of(path: str, folders: list[str]) -> bytes:
    """The longest that it may mean. Nothing, if one is too long to be read."""
    there = filter(os.path.isfile, _places_of(path, folders))
    longest = max((files.read(place, LARGEST_FILE) for place in there), key=len, default=b"")
    return longest if len(longest) < LARGEST_FILE else b""


def _lines(sentence: str, folders: list[str]) -> list[Citation]:
    found = []
    has_one = contains_any(sentence, (":", "line ")) and any(map(str.isdigit, sentence))
    for path, line in re.findall(A_LINE, sentence) if has_one else []:
        length = len(_content_of(path, folders).splitlines())
        is_gone = (
            "/" in path
            and _is_absent(path, folders)
            and not has(spaced(sentence), SPEAKING_OF_ABSENCE)
        )
        if (is_gone or 0 < length < int(line) - 1) and not _has_namesakes(path, folders):
            found.append(
                Citation(kind="line", cited=f"{file_name(path)}:{line}", path=path, lines=length)
            )
    return found


def _has_namesakes(path: str, folders: list[str]) -> bool:
    """Its path may begin in some other folder, where a file of that name lies too."""
    from selfsense.workspace.documents import files_named

    return bool(files_named(folders[0], path))


def _quotations(sentence: str, folders: list[str]) -> list[Citation]:
    found = []
    for path, quoted in re.findall(A_QUOTATION, sentence) if contains_any(sentence, '"“') else []:
        words = spaced(_content_of(path, folders).decode("utf-8", "replace"))
        parts = [spaced(part).replace(" ", "") for part in re.split(r"\.\.\.|…", quoted)]
        is_there = all(part in words.replace(" ", "") for part in parts)
        if words.strip() and not is_there and not _has_namesakes(path, folders):
            found.append(Citation(kind="quotation", cited=excerpt(quoted, 300), path=path))
    return found


def _commits(sentence: str, roots: list[str]) -> list[Citation]:
    if not roots or not contains_any(sentence.lower(), ("commit", "pushed")):
        return []
    named = [
        each for each in re.findall(A_COMMIT, sentence) if not each.isalpha() and not each.isdigit()
    ]
    return [Citation(cited=each) for each in named if _is_no_object(each, roots)]


def _is_no_object(name: str, roots: list[str]) -> bool:
    from selfsense.base.git import Git
    from selfsense.base.processes import NoAnswer

    git = Git(seconds=1)
    try:
        return all(
            git.ask(root, "rev-parse", f"--disambiguate={name.lower()}") == "" for root in roots
        )
    except NoAnswer:
        return False


def heard_in(transcript: str) -> bytes:
    lines = files.read(transcript, LARGEST_TRANSCRIPT).split(b"\n")
    return b"\n".join(line for line in lines if any(map(line.__contains__, HEARD)))
