"""Finding a host's instruction files, and what they import, as that host does."""

from __future__ import annotations

import os
import re

from selfsense.base.record import Record
from selfsense.base.repository import repository_root
from selfsense.base.system import portable
from selfsense.config import locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


# How a host finds the instruction files that it gives its model. Each host has its own kind.

MOST_FILES = 200


class Loading:
    import_hops = 0  # how far it follows `@path`

    def __init__(self, project: str) -> None:
        self.project = os.path.abspath(project)

    def at_start(self) -> list[str]:
        """They need not exist."""
        raise NotImplementedError

    def is_likely(self) -> bool:
        """Whether the host may be used here, where no session says so."""
        return True

    def is_general(self, path: str) -> bool:
        """Whether that one of them is for any instruction, and for all who work here."""
        return True

    def file_to_add_to(self) -> str:
        """One that is there, if possible: a new one may take another's place."""
        top = os.path.join(repository_root(self.project) or self.project, "")
        own = [path for path in self.at_start() if path.startswith(top) and self.is_general(path)]
        return next(filter(has_text, own), "".join(own[:1]))

    def of_subfolder(self, folder: str) -> list[str]:
        """Those that it loads once the agent has read a file in that folder or below."""
        return []

    def settings(self) -> list[str]:
        """The files whose content the other answers depend on."""
        return []

    def may_be_scoped(self, path: str) -> bool:
        """Whether `paths:` at its top keeps it back until such a file is read."""
        return False

    def is_excluded(self, path: str) -> bool:
        return False

    def may_import(self, path: str, importer: str) -> bool:
        return True

    def loaded_part(self, path: str, text: str) -> str:
        """It is asked once for each file, in their order."""
        return text

    def on_reading(self, path: str) -> list[str]:
        """The files of the subfolders above that one, if they exist."""
        found: list[str] = []
        folder = os.path.dirname(path)
        while folder.startswith(self.project + os.sep):
            found += filter(os.path.isfile, self.of_subfolder(folder))
            folder = os.path.dirname(folder)
        return found


def markdown_under(folder: str) -> list[str]:
    found = []
    for place, _, names in os.walk(folder):
        found += [os.path.join(place, name) for name in sorted(names) if name.endswith(".md")]
    return found[: MOST_FILES + 1]  # one more, so that the limit is reported


def upwards(folder: str, top: str = "") -> list[str]:
    """That folder and each one above it, as far as `top`."""
    folders = [folder]
    while folders[-1] != top and (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return folders


def has_text(path: str) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


TOO_MANY = f"only {MOST_FILES} instruction files are read"
IMPORT = r"(?:^|(?<=\s))@([\w~./-]{0,200}[\w-])(?=[.#]?(?:\s|$)|#)"
CODE_SPAN = r"`[^`]*`"
FRONT_MATTER = r"(?s)---[ \t]*\r?\n(.*?)\n---[ \t]*(?=\r?\n|$)"
PATHS = r"(?m)^paths:(.*(?:\n[ \t-].*)*)"
GLOB = r"""(?:\{[^}]*\}|[^\s,"'\[\]#-]|(?<=\S)-)+"""


class InstructionFile(Record):
    path: str = ""
    name: str = ""  # as the person would call it
    text: str = ""  # as much as the model is given
    scope: list[
        str
    ] = []  # the globs of the files whose reading loads it, from the project's folder


class Found:
    def __init__(self) -> None:
        self.loaded: list[InstructionFile] = []
        self.kept_back: list[InstructionFile] = []  # until a file in their scope is read
        self.imports: list[str] = []  # existing or not
        self.problems: list[str] = []


def find(loading: Loading, reached: list[str]) -> Found:
    """`reached` are the files that the agent's reading has brought in."""
    found = Found()
    waiting = [(path, 0) for path in [*loading.at_start(), *reached]]
    done: set[str] = set()
    while waiting:
        path, hops = waiting.pop(0)
        if not os.path.isfile(path) or os.path.realpath(path) in done or loading.is_excluded(path):
            continue
        if len(done) == MOST_FILES:
            found.problems.append(_not_enforced(name_of(path, loading.project), TOO_MANY))
            break
        done.add(os.path.realpath(path))
        file = _read(path, loading, found)
        if file.scope and not hops and path not in reached:
            found.kept_back.append(file)
        else:
            found.loaded.append(file)
            waiting += _imported_by(file, hops, loading, found)
    return found


def of_session(loading: Loading, noted: dict[str, Any]) -> Found:
    """By what a session's hooks have noted. The host's own list needs nothing added to it."""
    if not noted.get("loaded"):
        return find(loading, noted.get("reached", []))
    found = Found()
    there = [path for path in noted["loaded"] if os.path.isfile(path)]
    found.loaded = [_read(path, loading, found) for path in there[:MOST_FILES]]
    for path in there[MOST_FILES:][:1]:
        found.problems.append(_not_enforced(name_of(path, loading.project), TOO_MANY))
    return found


def text_of(path: str, name: str, problems: list[str]) -> str:
    try:
        return locate.read(path)
    except (OSError, ValueError) as error:
        problems.append(_not_enforced(name, getattr(error, "strerror", None) or error))
        return ""


def name_of(path: str, project: str) -> str:
    inside = path.removeprefix(os.path.abspath(project) + os.sep)
    return inside.replace(os.path.expanduser("~") + os.sep, "~" + os.sep, 1)


def _not_enforced(name: str, cause: object) -> str:
    return f"{name}: its rules are not enforced: {cause}"


def _read(path: str, loading: Loading, found: Found) -> InstructionFile:
    name = name_of(path, loading.project)
    whole = text_of(path, name, found.problems if path.lower().endswith(".md") else [])
    text = loading.loaded_part(path, whole)
    if whole[len(text) :].strip():
        line = text.count("\n") + 1
        cause = "your host gives the model nothing from here on"
        found.problems.append(_not_enforced(f"{name}:{line}", cause))
    file = InstructionFile(path=path, name=name, text=text)
    if loading.may_be_scoped(path) and (front := re.match(FRONT_MATTER, text)):
        file.text = "\n" * front[0].count("\n") + text[front.end() :]
        file.scope = _scope(front[1], path, loading.project)
    return file


def _scope(front_matter: str, path: str, project: str) -> list[str]:
    from selfsense.rules.patterns import without_braces

    listed = re.search(PATHS, front_matter)
    written = re.findall(GLOB, re.sub(r"\s#.*", "", listed[1])) if listed else []
    globs = [each for glob in written for each in without_braces(glob)]
    if set(globs) == {"**"}:
        return []
    # They start at the folder that holds the rules' own.
    start = portable(path).partition("/.claude/")[0] + "/"
    here = portable(project) + "/"
    if here.startswith(start):
        return [glob.removeprefix(here.removeprefix(start)) for glob in globs]
    below = start.removeprefix(here) if start.startswith(here) else ""
    return [f"{below}**/{glob}" if below and "/" not in glob else below + glob for glob in globs]


def _imports(file: InstructionFile) -> list[str]:
    from selfsense.base import markdown

    if "@" not in file.text:
        return []
    blocks = [each for each in markdown.blocks(file.text) if each.kind not in ("fence", "code")]
    text = "\n".join(line for block in blocks for _, line in block.numbered() if "@" in line)
    names = re.findall(IMPORT, re.sub(CODE_SPAN, "`", text))[:MOST_FILES]
    folder = os.path.dirname(file.path)
    return [os.path.normpath(os.path.join(folder, os.path.expanduser(name))) for name in names]


def _imported_by(
    file: InstructionFile, hops: int, loading: Loading, found: Found
) -> list[tuple[str, int]]:
    """Each with the number of hops to it."""
    imports = _imports(file) if hops < loading.import_hops else []
    found.imports += imports[: MOST_FILES - len(found.imports)]
    present = filter(os.path.isfile, imports)
    return [(each, hops + 1) for each in present if loading.may_import(each, file.path)]
