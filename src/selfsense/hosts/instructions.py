"""Finding and reading the files that hold the person's rules."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.lists import distinct
from selfsense.config import locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.readers.house_rules.documents import Reading

LARGEST = 200_000  # characters of a file
MOST_FILES = 60
MOST_LINES = 1000
SAME_RULE = 0.7  # share of an instruction's terms
IMPORT = r"(?m)(?:^|(?<=\s))@([\w~./-]{1,200}\.md)\b"


def markdown_under(folder: str) -> list[str]:
    found = []
    for place, _, names in os.walk(folder):
        found += [os.path.join(place, name) for name in sorted(names) if name.endswith(".md")]
    return found[:MOST_FILES]


def upwards(project: str, names: tuple[str, ...]) -> list[str]:
    """Those names in the project's folder and in each folder above it."""
    folders = [os.path.abspath(project)]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return [os.path.join(folder, name) for folder in folders for name in names]


def harness_files(project: str) -> list[str]:
    return distinct(filter(None, (locate.user_file(), locate.project_file(project))))


def stamp(paths: list[str]) -> str:
    """It changes when any of the files does."""
    states = []
    for path in paths:
        try:
            status = os.stat(path)
        except OSError:
            continue
        states.append(f"{path} {status.st_mtime_ns} {status.st_size}")
    return files.digest("\n".join(states))


def read(prose_files: list[str], project: str) -> tuple[Reading, list[str]]:
    """The rules, the explicit ones first; and the files that they import, existing or not."""
    import re

    from selfsense.readers.house_rules import documents

    reading = documents.Reading()
    for path in harness_files(project):
        documents.read_block(_text_of(path), _name(path, project), reading)
    waiting = list(filter(os.path.isfile, prose_files))
    done: list[str] = []
    imports: list[str] = []
    while waiting and len(done) < MOST_FILES:
        path = waiting.pop(0)
        if os.path.realpath(path) in map(os.path.realpath, done):
            continue
        done.append(path)
        text = _text_of(path)
        documents.read_prose(text, _name(path, project), reading)
        for name in re.findall(IMPORT, text):
            imported = os.path.join(os.path.dirname(path), os.path.expanduser(name))
            imports.append(os.path.normpath(imported))
            waiting += filter(os.path.isfile, imports[-1:])
    return reading, distinct(imports)[:MOST_FILES]


def already_in(paths: list[str], memory_folder: str, prompt: str) -> list[str]:
    """The lasting instructions of a prompt that some line of those files says too."""
    from selfsense.readers.prose.prompt import typed_sentences
    from selfsense.readers.terms import share, terms

    lasting = [each.excerpt() for each in typed_sentences(prompt) if each.is_for_good()]
    if not lasting:
        return []
    texts = map(_text_of, filter(os.path.isfile, paths + markdown_under(memory_folder)))
    lines = [terms(line) for text in texts for line in text.splitlines()[:MOST_LINES]]
    wanted = {text: terms(text) for text in lasting}
    return [
        text for text in lasting if any(share(wanted[text], line) >= SAME_RULE for line in lines)
    ]


def _text_of(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read(LARGEST)
    except OSError:
        return ""


def _name(path: str, project: str) -> str:
    inside = path.removeprefix(os.path.abspath(project) + os.sep)
    return inside.replace(os.path.expanduser("~") + os.sep, "~" + os.sep, 1)
