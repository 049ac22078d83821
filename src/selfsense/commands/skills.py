"""`selfsense skills`: what skills and instruction files name, and what does not exist."""

from __future__ import annotations

import re
import shutil
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from selfsense.base.console import say, say_json
from selfsense.base.display import count
from selfsense.base.files import object_in
from selfsense.base.lists import contains_any
from selfsense.base.masking import excerpt
from selfsense.base.record import mapping
from selfsense.base.repository import repository_root
from selfsense.base.system import portable
from selfsense.commands.options import EXIT_ZERO, JSON, command, existing, option
from selfsense.hosts.instruction_survey import Survey
from selfsense.hosts.table import HOSTS
from selfsense.parse.shell import PREFIXES, SCAFFOLDING, Command, commands
from selfsense.parse.text import has, spaced
from selfsense.states.skill_staleness import AGAINST, NOT_THEIRS
from selfsense.workspace.documents import files_named

PROBLEMS = {"program": "is not on PATH", "path": "does not exist", "task": "is not defined"}


@command(
    "skills",
    option(
        "paths",
        "Default: all installed skills, and this project's instruction files.",
        nargs="*",
        type=existing,
    ),
    JSON,
    EXIT_ZERO,
)
def run(options: Namespace) -> int:
    """Audit skills and instruction files for what does not exist. Exits 1 if there is any."""
    skills = skill_files(options.paths or installed())
    loaded = [] if options.paths else Survey(".").found.loaded
    instructions = [Path(file.path) for file in loaded]
    stale = [each for path in skills + instructions for each in audit(path)]
    if options.json:
        counts = {"skills": len(skills), "instruction_files": len(instructions)}
        say_json(counts | {"stale": [asdict(each) for each in stale]})
        return int(bool(stale))
    for each in stale:
        whose = " (a plugin's: tell its author)" * contains_any(portable(each.file), NOT_THEIRS)
        say(f"{each.file}:{each.line}: {each.name} {PROBLEMS[each.kind]}{whose}")
    read = count(len(skills), "skill")
    if instructions:
        read += f" and {count(len(instructions), 'instruction file')}"
    say(f"{read} read, {count(len(stale), 'stale reference')}.")
    return int(bool(stale))


LARGEST_FILE = 1024 * 1024
LONGEST_NAME = 249  # a file system refuses to look up a name that is much longer
LEVELS_TO_PROJECT = 3  # from .claude/skills/NAME up to the project, where a path may start
SHELL_FENCES = ("sh", "bash", "shell", "zsh", "console")
SHELL_PROMPT = "$ "
OTHER_BUILTINS = """
    alias break case continue declare elif esac eval exit function local read return shift trap
    type umask unset wait
"""
BUILTINS = SCAFFOLDING | PREFIXES | set(OTHER_BUILTINS.split())
WRAPPERS = ("sudo", "env", "time")
FLAG = re.compile(r" --?[a-z]")
TASK = re.compile(r"(?:make|(?:npm|pnpm) run) \w[\w:-]*")  # others would run a program of that name
ANY_TARGET = r"-?include |[^\s:#]*[%$][^:=\n]*:(?!=)"  # another file, or a pattern, may make it
OWN_FOLDER = re.compile(r"\$\{CLAUDE_SKILL_DIR\}|\{baseDir\}")
PLAIN_PATH = re.compile(r"(?:~|\.{1,2})?/?[\w.-]+(?:/[\w.-]+)+|\./[\w.-]+")
PLAIN_PROGRAM = re.compile(r"[a-z][a-z0-9._-]+")
PLACEHOLDER = re.compile(
    r"path/to|your|example|foo|my[-_]|xxx|yyyy|\bname\b|^/tmp/|\.\.\.", re.IGNORECASE
)
RUNS_A_FILE = ("python", "python3", "node", "ruby", "source", ".")
COMPANION_FOLDERS = ("scripts/", "references/", "assets/")


@dataclass(frozen=True)
class Stale:
    file: str
    line: int
    kind: str
    name: str


def installed() -> list[Path]:
    return [folder for host in HOSTS for folder in host.installer().skill_folders()]


def skill_files(places: list[Path]) -> list[Path]:
    """Each file once, however many links lead to it."""
    by_target = {}
    for place in places:
        for path in _skill_files_in(place):
            if path.is_file() and path.stat().st_size <= LARGEST_FILE:
                by_target[path.resolve()] = path
    return sorted(by_target.values())


def audit(path: Path) -> list[Stale]:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    lines = text.split("\n")
    found: dict[tuple[str, str], Stale] = {}
    for line, kind, name in _mentions(OWN_FOLDER.sub(".", text)):
        if PLACEHOLDER.search(name) or len(name) > LONGEST_NAME:
            continue
        is_forbidden = path.name != "SKILL.md" and has(
            spaced("".join(lines[line - 1 : line])), AGAINST
        )
        if (kind, name) not in found and not is_forbidden and not _exists(kind, name, path.parent):
            found[kind, name] = Stale(str(path), line, kind, excerpt(name, 200))
    return list(found.values())


def _skill_files_in(place: Path) -> list[Path]:
    if place.is_file():
        return [place]
    # `rglob` does not follow a link to a skill's folder.
    return [*place.glob("*/SKILL.md"), *place.rglob("SKILL.md")]


def _exists(kind: str, name: str, folder: Path) -> bool:
    if kind == "program":
        return shutil.which(name) is not None
    if kind == "task":
        return _may_be_defined(name, folder)
    bases = (folder, Path.cwd(), *folder.absolute().parents[:LEVELS_TO_PROJECT])
    return any((base / Path(name).expanduser()).exists() for base in bases)


def _may_be_defined(command: str, folder: Path) -> bool:
    """Only a project's own file speaks of its tasks. Any of its packages may define one."""
    top = repository_root(str(folder))
    top = top or (str(Path.cwd()) if folder.absolute().is_relative_to(Path.cwd()) else "")
    program, *_, task = command.split()
    name = "Makefile" if program == "make" else "package.json"
    if not top or not Path.cwd().is_relative_to(top):
        return True
    paths = [Path(top, name), *map(Path, files_named(top, name))]
    texts = [path.read_text("utf-8-sig", "replace") for path in paths if path.is_file()]
    if program == "make":
        defined = rf"(?m)^(?:{ANY_TARGET}|(?:\S+ +)*{re.escape(task)}(?: +\S+)* *:)"
        return not texts or any(re.search(defined, text) for text in texts)
    return not texts or any(
        task in mapping(object_in(text.encode()).get("scripts")) for text in texts
    )


def _mentions(text: str) -> Iterator[tuple[int, str, str]]:
    """The line, kind and name of each path and program."""
    for token in MarkdownIt("commonmark").parse(text):
        start = token.map[0] + 1 if token.map else 0
        if token.type == "fence" and token.info.strip().lower() in SHELL_FENCES:
            yield from _in_fence(token.content, start + 1)
        else:
            yield from _in_prose(token, start)


def _in_fence(code: str, start: int) -> Iterator[tuple[int, str, str]]:
    rows = code.split("\n")
    # Where commands follow a prompt, the other rows are their output.
    typed = [row.removeprefix(SHELL_PROMPT) for row in rows if row.startswith(SHELL_PROMPT)]
    for kind, name in _in_script("\n".join(typed) or code):
        offset = next((n for n, row in enumerate(rows) if name in row), 0)
        yield start + offset, kind, name


def _in_prose(token: Token, line: int) -> Iterator[tuple[int, str, str]]:
    for child in token.children or ():
        link, _, _ = str(child.attrs.get("href", "")).partition("#")
        if child.type in ("softbreak", "hardbreak"):
            line += 1
        elif _is_local_link(link):
            yield line, "path", link
        elif child.type == "code_inline":
            for kind, name in _in_span(child.content, token.content):
                yield line, kind, name


def _is_local_link(link: str) -> bool:
    if PLAIN_PATH.fullmatch(link):
        return True
    return link.endswith(".md") and ":" not in link


def _in_span(code: str, sentence: str) -> Iterator[tuple[str, str]]:
    """Backticks hold all sorts of things: a command is a span with a flag, or after `run`."""
    if FLAG.search(code) or TASK.match(code) or f"run `{code}`".lower() in sentence.lower():
        yield from _in_script(code)
    elif " " in code and "/" in code:
        yield from ((kind, name) for kind, name in _in_script(code) if kind == "path")
    elif PLAIN_PATH.fullmatch(code) and code.startswith(("./", *COMPANION_FOLDERS)):
        yield "path", code


def _in_script(script: str) -> Iterator[tuple[str, str]]:
    for each in commands(script):
        program = _program_as_written(each)
        is_defined_here = f"{program}()" in script
        if PLAIN_PROGRAM.fullmatch(program) and program not in BUILTINS and not is_defined_here:
            yield "program", program
        if task := TASK.fullmatch(" ".join(each.words[: 2 if program == "make" else 3])):
            yield "task", task[0]
        if program != "mkdir":
            for path in _needed_paths(each):
                yield "path", path


def _program_as_written(command: Command) -> str:
    for word in command.spelled:
        if "=" not in word and word not in WRAPPERS:
            return word
    return ""


def _needed_paths(command: Command) -> list[str]:
    """What it runs, and the skill's own files. Any other operand may be something that it makes."""
    words = command.words[:1]
    if command.program in RUNS_A_FILE:
        words += command.operands[:1]
    for word in command.operands:
        if word.removeprefix("./").startswith(COMPANION_FOLDERS):
            words.append(word)
    return [word for word in words if PLAIN_PATH.fullmatch(word)]
