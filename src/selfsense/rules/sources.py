"""Finding and reading the files that hold the person's rules."""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.lists import distinct
from selfsense.base.masking import excerpt
from selfsense.base.repository import repository_root
from selfsense.base.system import portable
from selfsense.config import locate
from selfsense.parse.terms import share, terms
from selfsense.rules.instruction_files import Found, markdown_under, name_of, text_of
from selfsense.rules.rule import HouseRule, Reading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.rules.explicit import Entry
MOST_RULES = 500
SAME_RULE = 0.7  # share of an instruction's terms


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


def read(found: Found, project: str) -> Reading:
    """The explicit rules come first."""
    from selfsense.rules import documents

    reading = read_explicit(project)
    reading.problems += found.problems
    for file in found.loaded:
        first = len(reading.rules)
        documents.read_prose(file.text, file.name, reading)
        _settle(reading.rules[first:], file.path, project)
    _keep_within_limit(reading)
    return reading


def read_explicit(project: str) -> Reading:
    from selfsense.rules import explicit

    reading = Reading()
    for path in harness_files(project):
        first = len(reading.rules)
        name = name_of(path, project)
        entries = explicit.read(text_of(path, name, reading.problems), name, reading)
        _follow_sentences(entries, path, project, reading)
        _settle(reading.rules[first:], path, project)
    return reading


def _follow_sentences(entries: list[Entry], path: str, project: str, reading: Reading) -> None:
    """Each rule names the line on which its sentence now stands."""
    from selfsense.rules.explicit import Documents

    documents = Documents(os.path.dirname(path))
    for entry in entries:
        origin = entry.origin
        if origin is None or not origin.names_a_sentence:
            continue
        quoted = documents.path_of(origin)
        reading.quoted.append(quoted)
        if line := documents.line_of(origin):
            for rule in entry.rules:
                rule.source = f"{name_of(quoted, project)}:{line}"
        elif entry.rules:
            for rule in entry.rules:
                rule.source = f"{name_of(path, project)}:{entry.number}"
            reading.outdated.append(entry.rules[0])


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
        if rule.kind in ("path", "after") and rule.pattern.startswith(("~/", "../")):
            outside = os.path.join(folder, os.path.expanduser(rule.pattern))
            rule.pattern = portable(os.path.normpath(outside))
        if rule.unmasked:
            rule.unmasked = rule.unmasked.replace(base=rule.base, is_local=rule.is_local)


def _keep_within_limit(reading: Reading) -> None:
    """A rule that is given twice counts once."""
    first_of_each: dict[str, HouseRule] = {}
    for rule in reading.rules:
        first_of_each.setdefault(repr((rule.unmasked or rule).replace(text="", source="")), rule)
    rules = list(first_of_each.values())
    reading.rules = rules[:MOST_RULES]
    if left := rules[MOST_RULES:]:
        reading.problems.append(
            f"{left[0].source}: this rule and those after it are not enforced: "
            f"at most {MOST_RULES} are read from files"
        )


def already_in(paths: list[str], memory_folder: str, prompt: str) -> list[str]:
    """The lasting instructions of a prompt that some line of those files says too."""
    from selfsense.parse.prompt import LONGEST, is_for_good
    from selfsense.parse.text import own_words, sentences

    typed = filter(is_for_good, sentences(own_words(prompt)))
    lasting = {excerpt(each, LONGEST): terms(each) for each in typed}
    if not lasting:
        return []
    present = filter(os.path.isfile, paths + markdown_under(memory_folder))
    texts = [text_of(path, "", []) for path in present]
    lines = [terms(line) for text in texts for line in text.splitlines()[:1000]]
    return [
        text
        for text, its in lasting.items()
        if any(share(its, line) >= SAME_RULE for line in lines)
    ]
