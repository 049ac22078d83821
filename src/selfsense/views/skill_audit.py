"""Paths and programs that installed skills name, and that do not exist."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

from selfsense.base.secrets import excerpt
from selfsense.hosts.table import HOSTS
from selfsense.readers.shell import command as shell

LARGEST = 1024 * 1024
SHELL_FENCES = ("sh", "bash", "shell", "zsh", "console")
BUILTINS = (
    shell.SCAFFOLDING
    | shell.PREFIXES
    | set(
        """alias case esac elif eval exit local read return shift trap type unset wait function break continue
        declare umask""".split()
    )
)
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
    found = [
        path
        for place in places
        for path in (
            [place] if place.is_file() else [*place.glob("*/SKILL.md"), *place.rglob("SKILL.md")]
        )
    ]
    return sorted(
        {
            path.resolve(): path
            for path in found
            if path.is_file() and path.stat().st_size <= LARGEST
        }.values()
    )


def audit(path: Path) -> list[Stale]:
    found: dict[tuple[str, str], Stale] = {}
    for line, kind, name in _mentions(
        OWN_FOLDER.sub(".", path.read_text(encoding="utf-8-sig", errors="replace"))
    ):
        if (
            not PLACEHOLDER.search(name)
            and len(name) < 250
            and not _exists(kind, name, path.parent)
        ):
            found.setdefault((kind, name), Stale(str(path), line, kind, excerpt(name, 200)))
    return list(found.values())


def _exists(kind: str, name: str, folder: Path) -> bool:
    if kind == "program":
        return shutil.which(name) is not None
    return any(
        (base / Path(name).expanduser()).exists()
        for base in (folder, Path.cwd(), *folder.absolute().parents[:3])
    )


def _mentions(text: str) -> Iterator[tuple[int, str, str]]:
    for token in MarkdownIt("commonmark").parse(text):
        start = token.map[0] + 1 if token.map else 0
        if token.type == "fence" and token.info.strip().lower() in SHELL_FENCES:
            rows = token.content.split("\n")
            script = "\n".join(row[2:] for row in rows if row.startswith("$ ")) or token.content
            for kind, name in _in_command(script):
                yield (
                    start + 1 + next((n for n, row in enumerate(rows) if name in row), 0),
                    kind,
                    name,
                )
        for child in token.children or ():
            start += child.type in ("softbreak", "hardbreak")
            target = str(child.attrs.get("href", "")).partition("#")[0]
            if PLAIN_PATH.fullmatch(target) or (target.endswith(".md") and ":" not in target):
                yield start, "path", target
            elif child.type == "code_inline":
                yield from (
                    (start, kind, name) for kind, name in _in_span(child.content, token.content)
                )


def _in_span(code: str, sentence: str) -> Iterator[tuple[str, str]]:
    """Backticks hold all sorts of things, so a span counts as a command only if it has a flag or follows `run`."""
    is_command = re.search(r" --?[a-z]", code) or f"run `{code}`".lower() in sentence.lower()
    if is_command or (" " in code and "/" in code):
        yield from (
            (kind, name) for kind, name in _in_command(code) if is_command or kind == "path"
        )
    elif PLAIN_PATH.fullmatch(code) and code.startswith(("./", *COMPANION_FOLDERS)):
        yield "path", code


def _in_command(script: str) -> Iterator[tuple[str, str]]:
    for command in shell.commands(script):
        first = next(
            (
                word
                for word in command.spelled
                if "=" not in word and word not in ("sudo", "env", "time")
            ),
            "",
        )
        if PLAIN_PROGRAM.fullmatch(first) and first not in BUILTINS and f"{first}()" not in script:
            yield "program", first
        runs = command.words[:1] + command.operands[:1] * (command.program in RUNS_A_FILE)
        companions = [
            word
            for word in command.operands
            if word.removeprefix("./").startswith(COMPANION_FOLDERS)
        ]
        yield from (
            ("path", word)
            for word in runs + companions
            if PLAIN_PATH.fullmatch(word) and first != "mkdir"
        )
