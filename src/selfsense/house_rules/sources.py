"""Finding and reading the files that hold the person's rules."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.lists import distinct
from selfsense.base.repository import repository_root
from selfsense.base.system import portable
from selfsense.config import locate
from selfsense.house_rules.rule import Reading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.house_rules.rule import HouseRule

MOST_FILES = 200
MOST_RULES = 500
MOST_LINES = 1000
SAME_RULE = 0.7  # share of an instruction's terms
IMPORT = r"(?m)(?:^|(?<=\s))@([\w~./-]{1,200}\.md)\b"


def markdown_under(folder: str) -> list[str]:
    found = []
    for place, _, names in os.walk(folder):
        found += [os.path.join(place, name) for name in sorted(names) if name.endswith(".md")]
    return found[: MOST_FILES + 1]  # one more, so that the limit is reported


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

    from selfsense.house_rules import documents

    reading = read_explicit(project)
    waiting = list(filter(os.path.isfile, prose_files))
    done: set[str] = set()
    imports: list[str] = []
    while waiting and len(done) < MOST_FILES:
        path = waiting.pop(0)
        if os.path.realpath(path) in done:
            continue
        done.add(os.path.realpath(path))
        text = _text_of(path, project, reading)
        first = len(reading.rules)
        documents.read_prose(text, _name(path, project), reading)
        _settle(reading.rules[first:], path, project)
        for name in re.findall(IMPORT, text):
            imported = os.path.join(os.path.dirname(path), os.path.expanduser(name))
            imports.append(os.path.normpath(imported))
            waiting += filter(os.path.isfile, imports[-1:])
    if left := [path for path in waiting if os.path.realpath(path) not in done]:
        cause = f"only {MOST_FILES} instruction files are read"
        reading.problems.append(f"{_name(left[0], project)}: its rules are not enforced: {cause}")
    _keep_within_limit(reading)
    return reading, distinct(imports)[:MOST_FILES]


def read_explicit(project: str) -> Reading:
    from selfsense.house_rules import explicit

    reading = Reading()
    for path in harness_files(project):
        first = len(reading.rules)
        explicit.read(_text_of(path, project, reading), _name(path, project), reading)
        _settle(reading.rules[first:], path, project)
    return reading


def _settle(rules: list[HouseRule], path: str, project: str) -> None:
    """Say what the rules of this file bind, and where their globs start."""
    top = repository_root(project) or os.path.abspath(project)
    folder = os.path.dirname(path)
    is_inside = os.path.join(folder, "").startswith(os.path.join(top, ""))
    for rule in rules:
        rule.is_local = is_inside and path != locate.user_file()
        if rule.base is None:
            continue
        if rule.is_local and folder != top:
            rule.base = portable(os.path.relpath(folder, top))
        if rule.kind == "path" and rule.pattern.startswith(("~/", "../")):
            outside = os.path.join(folder, os.path.expanduser(rule.pattern))
            rule.pattern = portable(os.path.normpath(outside))


def _keep_within_limit(reading: Reading) -> None:
    """A rule that is given twice counts once."""
    first_of_each: dict[str, HouseRule] = {}
    for rule in reading.rules:
        first_of_each.setdefault(repr(rule.replace(text="", source="")), rule)
    rules = list(first_of_each.values())
    reading.rules = rules[:MOST_RULES]
    if left := rules[MOST_RULES:]:
        reading.problems.append(
            f"{left[0].source}: this rule and those after it are not enforced: "
            f"at most {MOST_RULES} are read from files"
        )


def already_in(paths: list[str], memory_folder: str, prompt: str) -> list[str]:
    """The lasting instructions of a prompt that some line of those files says too."""
    from selfsense.house_rules.typed import typed_sentences
    from selfsense.readers.terms import share, terms

    lasting = [each.excerpt() for each in typed_sentences(prompt) if each.is_for_good()]
    if not lasting:
        return []
    present = filter(os.path.isfile, paths + markdown_under(memory_folder))
    texts = [_text_of(path, "", Reading()) for path in present]
    lines = [terms(line) for text in texts for line in text.splitlines()[:MOST_LINES]]
    wanted = {text: terms(text) for text in lasting}
    return [
        text for text in lasting if any(share(wanted[text], line) >= SAME_RULE for line in lines)
    ]


def _text_of(path: str, project: str, reading: Reading) -> str:
    try:
        return locate.read(path)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        reading.problems.append(f"{_name(path, project)}: its rules are not enforced: {cause}")
        return ""


def _name(path: str, project: str) -> str:
    inside = path.removeprefix(os.path.abspath(project) + os.sep)
    return inside.replace(os.path.expanduser("~") + os.sep, "~" + os.sep, 1)
