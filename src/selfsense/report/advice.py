"""The lessons of all sessions, as lines that each project's instruction file lacks."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from selfsense.hosts.table import HOSTS
from selfsense.parse.prompt import FORBIDDING
from selfsense.parse.terms import share, terms
from selfsense.parse.text import has, spaced
from selfsense.report.sessions import root_of
from selfsense.report.story import Lesson, Story
from selfsense.rules import instruction_files, sources
from selfsense.rules.matching import ALL_FILES, TEST_FILES
from selfsense.rules.prose import rules_in
from selfsense.rules.rule import HouseRule

FEWEST_SESSIONS = {"instruction": 2, "sentence": 3}  # one is enough for the other kinds
TYPED = ("instruction", "sentence")
MOST_TYPED = 8  # a script that starts sessions repeats every sentence of its prompt
SAME_INSTRUCTION = 0.8
MOST_COMPARED = 50  # earlier instructions that share a term


@dataclass
class Line:
    kind: str
    text: str
    error: str
    command: str = ""  # that adds it as a house rule
    anchor: str = ""  # its place in the page
    times: int = 0
    places: dict[int, tuple[Story, int]] = field(default_factory=dict)  # a turn of each session


@dataclass
class Advice:
    project: str
    lines: list[Line]

    @property
    def evidence(self) -> int:
        return sum(len(line.places) for line in self.lines)

    def of_kind(self, kind: str) -> list[Line]:
        return [line for line in self.lines if line.kind == kind]


def quickest_fix(advice: list[Advice]) -> tuple[Advice, Line] | None:
    """The dead end that most sessions met, if several did."""
    dead_ends = [(each, line) for each in advice for line in each.of_kind("dead-end")]
    common = [pair for pair in dead_ends if len(pair[1].places) >= 3]
    return max(common, key=lambda pair: len(pair[1].places), default=None)


def by_project(stories: list[Story]) -> list[Advice]:
    projects: dict[str, list[Story]] = {}
    for story in stories:
        projects.setdefault(story.project, []).append(story)
    found = [Advice(project, _lines(own)) for project, own in projects.items()]
    for number, line in enumerate((line for each in found for line in each.lines), 1):
        line.anchor = f"line-{number}"
    return sorted((each for each in found if each.lines), key=lambda each: -each.evidence)


def _lines(stories: list[Story]) -> list[Line]:
    instructions = _Instructions()
    lines: dict[tuple[str, str], Line] = {}
    for story, turn, lesson in _lessons(stories):
        subject = lesson.subject
        if lesson.kind == "instruction":
            subject = instructions.first_like(subject)
        line = lines.setdefault(
            (lesson.kind, subject), Line(lesson.kind, lesson.line, lesson.error)
        )
        line.times += 1
        line.places.setdefault(story.number, (story, turn))
        # The plainest example teaches best.
        if lesson.kind == "dead-end" and len(lesson.line) < len(line.text):
            line.text = lesson.line
            line.error = lesson.error
    common = [
        line for line in lines.values() if len(line.places) >= FEWEST_SESSIONS.get(line.kind, 1)
    ]
    written = Written(root_of(stories[0].folder) if common else "")
    return _worthwhile(
        [line for line in common if not written.says(line.text, line.kind == "dead-end")]
    )


def _lessons(stories: list[Story]) -> Iterator[tuple[Story, int, Lesson]]:
    """The latest session's first, each with the number of its turn."""
    for story in sorted(stories, key=lambda story: -story.started):
        for number, turn in enumerate(story.turns, 1):
            for lesson in turn.lessons:
                if not _is_unfit(lesson, stories):
                    yield story, number, lesson


def _is_unfit(lesson: Lesson, stories: list[Story]) -> bool:
    if lesson.kind == "dead-end":
        return any(story.worked.get(lesson.disproof, 0) > lesson.at for story in stories)
    return lesson.line.endswith("…")  # half an instruction may say the opposite of the whole


def _worthwhile(common: list[Line]) -> list[Line]:
    """The commonest first. A sentence that keeps coming back is an instruction too."""
    for line in common:
        line.command = as_a_command(line.text) if line.kind in (*TYPED, "rule") else ""
    common.sort(key=lambda line: (-len(line.places), -line.times))
    typed = [replace(line, kind="instruction") for line in common if line.kind in TYPED]
    return typed[:MOST_TYPED] + [line for line in common if line.kind not in TYPED]


class _Instructions:
    """Two are the same if they have nearly the same terms in order, and both or neither forbid."""

    def __init__(self) -> None:
        self.by_term: dict[tuple[bool, int], list[tuple[str, list[int]]]] = {}

    def first_like(self, text: str) -> str:
        own = terms(text)
        forbids = has(spaced(text), FORBIDDING)
        for term in own:
            for other, others in self.by_term.get((forbids, term), [])[:MOST_COMPARED]:
                if _are_alike(own, others):
                    return other
        for term in own:
            self.by_term.setdefault((forbids, term), []).append((text, own))
        return text if own else spaced(text)


def _are_alike(one: list[int], other: list[int]) -> bool:
    shared = len(set(one).intersection(other))
    if 2 * shared < SAME_INSTRUCTION * (len(one) + len(other)):  # far quicker than the ratio
        return False
    return SequenceMatcher(None, one, other).ratio() >= SAME_INSTRUCTION


# What a project's instruction files say already, and the explicit form of a line they lack.

FORMS = {
    "command": "ask: {pattern}",
    "path": "protect: {pattern}",
    "stage": "avoid-commit: {pattern}",
    "dependency": "ask: new dependencies",
    "before": "require: {step} before {pattern}",
    "after": "require: {step} after editing {pattern}",
}


class Written:
    """As the files are today. A project that is not on this machine has none."""

    def __init__(self, folder: str) -> None:
        hosts = HOSTS if os.path.isabs(folder) and os.path.isdir(folder) else ()
        found = [instruction_files.find(host.instructions(folder), []) for host in hosts]
        self.text = "\n".join(file.text for each in found for file in each.loaded)
        self.lines = [terms(line) for line in self.text.splitlines()]
        self.rules = {rule.key for each in found for rule in sources.read(each, folder).rules}

    def says(self, line: str, is_a_dead_end: bool) -> bool:
        if is_a_dead_end:
            worked = re.findall(r"; use `+ ?(.*?) ?`+\.$", line)
            return any(command in self.text for command in worked)
        keys = {rule.key for rule in rules_in(line.removeprefix("- "))}
        if keys and keys <= self.rules:
            return True
        return any(share(terms(line), each) >= sources.SAME_RULE for each in self.lines)


def as_a_command(line: str) -> str:
    """The command that adds it as explicit rules, if it can be said exactly so."""
    forms = list(map(_explicit, rules_in(line.removeprefix("- "))))
    return (
        shlex.join(["selfsense", "rules", "add", *forms])
        if 0 < len(forms) <= 3 and all(forms)
        else ""
    )


def _explicit(rule: HouseRule) -> str:
    if (
        rule.kind not in FORMS
        or rule.pattern in (ALL_FILES, TEST_FILES)
        or rule.exact
        or rule.unless[1:]
    ):
        return ""
    form = FORMS[rule.kind].format(pattern=rule.pattern, step="".join(rule.steps))
    form += f" on {', '.join(rule.branches)}" if rule.branches else ""
    allowed = {"new": ["existing"], "existing": ["new"]}.get(rule.files, rule.unless)
    return f"{form} unless {allowed[0]}" if allowed else form
