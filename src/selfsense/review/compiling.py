"""`rules compile`: from the instruction files, through a model, to a change of HARNESS.md."""

from __future__ import annotations

import os
import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from selfsense.base import console
from selfsense.base.console import Unusable
from selfsense.base.display import count
from selfsense.base.repository import main_checkout, repository_root
from selfsense.base.system import portable
from selfsense.config.editing import harness_file
from selfsense.config.settings import load
from selfsense.engine.session import Session
from selfsense.engine.step import record
from selfsense.hosts import models
from selfsense.hosts.instruction_survey import Survey
from selfsense.hosts.models import NoAnswer, forget_answer, keep_answer, recall_answer
from selfsense.hosts.moments import NotATranscript
from selfsense.hosts.table import HOSTS
from selfsense.hosts.transcripts import Transcript, origin_of
from selfsense.ledger.events import Calls, Event, Reply
from selfsense.ledger.facts import Facts
from selfsense.parse.call import Call
from selfsense.review import proposals
from selfsense.review.proposals import prompt_for
from selfsense.rules import writing
from selfsense.rules.explicit import PROSE_FILES, masked
from selfsense.rules.house_rule import Steps
from selfsense.rules.instruction_files import InstructionFile, name_of
from selfsense.rules.matching import breach
from selfsense.rules.rule import HouseRule, HouseRules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings

MOST_CHARACTERS = 200_000  # in one prompt
PATIENCE = 600  # seconds
PLAIN_NAME = r"(?!.*--)[\w~./@+ -]{1,200}"
STEPS = """1. Do the task below, and save your JSON in a temporary file.
2. Run `selfsense rules compile{options} --answer FILE --dry-run`, and show the person what it
prints. 3. Only if they approve, run it again with --yes in place of --dry-run.

"""


class Compilation:
    def __init__(self, personal: bool, session: Session | None) -> None:
        """The model that is asked is that of the session, if this runs in one."""
        self.session = session
        self.personal = personal
        self.path, self.before = harness_file(personal)
        self.after = self.before
        self.notes: list[str] = []  # for the person, above the diff
        all_files = self._files()
        done = writing.compiled_files(self.before)
        self.has_files = bool(all_files)
        self.gone = [
            name for name in done if not (self.path.parent / os.path.expanduser(name)).exists()
        ]
        changed = [
            each for each in all_files if done.get(each.name) != writing.digest_of(each.text)
        ]
        self.files = self._within_limit(changed)
        self.prompt = prompt_for(self._as_sent()) if self.files else ""

    def brief(self) -> str:
        """For the session's own model."""
        if not self.prompt:
            return (
                "Nothing needs a model. Run `selfsense rules compile --dry-run`, and show what it "
                "prints."
            )
        return STEPS.format(options=" --user" * self.personal) + self.prompt

    def propose(self, answer: str | None, tell: Callable[[str], None]) -> None:
        """With no answer, a model is asked. Its answer is kept, so --yes applies what was shown."""
        read = [file.name for file in self.files]
        self.after = writing.without_outdated(self.before, str(self.path.parent), read + self.gone)
        if not self.files:
            return
        try:
            answer = answer if answer is not None else recall_answer(self.prompt) or self._ask(tell)
            kept, dropped = proposals.sifted(answer, self._as_sent())
        except NoAnswer as cause:
            raise Unusable(f"{cause}. Nothing was changed.") from cause
        self.notes += [f"Dropped {each}" for each in dropped]
        if dropped and not kept:
            raise Unusable(
                "\n".join(
                    ["no rule of the model's could be used. Nothing was changed.", *self.notes]
                )
            )
        keep_answer(self.prompt, answer)
        self._add(kept)

    def shown(self) -> str:
        if self.after != self.before:
            return "\n".join([*self.notes, console.diff(self.path, self.before, self.after)])
        why = (
            "no instruction file has changed since the last time"
            if self.has_files
            else "there is no instruction file here"
        )
        return "\n".join([*self.notes, f"Nothing to compile: {why}."])

    def apply(self) -> str:
        if harness_file(self.personal)[1] != self.before:
            raise Unusable(
                f"{self.path} has changed meanwhile, so it was left alone. Run this again."
            )
        console.write(self.path, self.after)
        forget_answer(self.prompt)
        return f"Changed {self.path}. To make a rule deny, change its `ask` to `never`."

    def _ask(self, tell: Callable[[str], None]) -> str:
        session = self.session
        model = (
            models.chosen(session.host, models.route_in(session.cursor))
            if session
            else models.chosen()
        )
        tell(f"Asking {model.name} about {', '.join(file.name for file in self.files)} ...")
        return model.ask(self.prompt, PATIENCE).text

    def _add(self, kept: list[proposals.Proposal]) -> None:
        present = [entry.written for entry in writing.entries_in(self.after)]
        new = [each for each in kept if each.written not in present]
        new = [each for each in new if not writing.quotes(self.after, each.origin.sentence)]
        lines = [
            writing.RECORD.format(name=each.name, digest=writing.digest_of(each.text))
            for each in self.files
        ]
        for each in new:
            lines += [f"- {each.written}", f"  {each.origin.written()}"]
        self.after = writing.with_lines(self.after, lines)
        self.notes.append(f"{count(len(new), 'new rule')}. Each asks or warns, and none denies.")
        self.notes += _firings(new)

    def _as_sent(self) -> list[InstructionFile]:
        """One file is often a copy of another."""
        by_text = {file.text: file for file in reversed(self.files)}
        return [
            file.replace(text=masked(file.text))
            for file in self.files
            if by_text[file.text] is file
        ]

    def _files(self) -> list[InstructionFile]:
        """What is the person's alone stays out of the project's HARNESS.md, which others read."""
        folder = os.getcwd() if self.personal else str(self.path.parent)
        top = os.path.join(os.path.realpath(repository_root(folder) or folder), "")
        found = []
        for file in Survey(folder).found.loaded:
            real = os.path.realpath(file.path)
            is_shared = real.startswith(top) and ".local." not in os.path.basename(file.path)
            is_own = not real.startswith(top) and name_of(file.path, top).startswith(
                "~" + os.sep + "."
            )
            name = portable(
                name_of(file.path, top) if self.personal else os.path.relpath(file.path, folder)
            )
            is_prose = (
                real.lower().endswith(PROSE_FILES)
                and file.text.strip()
                and re.fullmatch(PLAIN_NAME, name)
            )
            if is_prose and (is_own if self.personal else is_shared):
                found.append(file.replace(name=name))
        return found

    def _within_limit(self, files: list[InstructionFile]) -> list[InstructionFile]:
        taken: list[InstructionFile] = []
        for file in files:
            if len(file.text) > MOST_CHARACTERS:
                self.notes.append(
                    f"{file.name} is left out: it is over {MOST_CHARACTERS:,} characters."
                )
            elif sum(len(each.text) for each in [*taken, file]) > MOST_CHARACTERS:
                self.notes.append(
                    f"{file.name} does not fit in this prompt. Run this again for it."
                )
            else:
                taken.append(file)
        return taken


def _firings(new: list[proposals.Proposal]) -> list[str]:
    rules = [rule.replace(source=each.written) for each in new for rule in each.rules]
    times, sessions = past_firings(rules, os.getcwd()) if rules else ({}, 0)
    if not sessions:
        return []
    heading = (
        f"How often each would have fired in this project's last {count(sessions, 'session')}:"
    )
    return [heading, *(f"{times.get(each.written, 0):6}  {each.written}" for each in new)]


# How often some rules would have fired in a project's recorded sessions.

SECONDS_FOR_THE_PAST = 20  # seconds


def past_firings(rules: list[HouseRule], project: str) -> tuple[Counter[str], int]:
    """By each rule's `source`; and how many sessions were read, the latest first."""
    times: Counter[str] = Counter()
    sessions = 0
    settings, _ = load(project)
    deadline = time.monotonic() + SECONDS_FOR_THE_PAST
    for path in _transcripts(project, deadline):
        with suppress(OSError, NotATranscript):
            times.update(_fired_in(path, rules, settings, deadline))
            sessions += 1
        if sessions == 50:
            break
    return times, sessions


def _transcripts(project: str, deadline: float) -> Iterator[Path]:
    folders = [folder for host in HOSTS for folder in host.transcripts().folders()]
    paths = [path for folder in folders for path in folder.rglob("*.jsonl") if path.is_file()]
    here = main_checkout(project)
    for path in sorted(paths, key=lambda each: -each.stat().st_mtime):
        if time.monotonic() > deadline:
            return
        if (folder := origin_of(path).folder) and main_checkout(folder) == here:
            yield path


def _fired_in(path: Path, rules: list[HouseRule], settings: Settings, deadline: float) -> list[str]:
    facts = Facts()
    HouseRules.of(facts).from_files = rules
    fired: list[str] = []
    for moment in Transcript(path).moments():
        for event in moment.events:
            fired += _fired_at(event, facts)
            record(facts, event, settings)
        if time.monotonic() > deadline:
            break
    return fired


def _fired_at(event: Event, facts: Facts) -> Iterator[str]:
    rules = [
        rule for rule in HouseRules.of(facts).in_force() if rule in HouseRules.of(facts).from_files
    ]
    if isinstance(event, Reply):
        for rule in rules:
            if rule.kind == "after" and Steps.of(facts).for_rule(rule).changed:
                Steps.of(facts).for_rule(rule).changed = []
                yield rule.source
    for call in event.calls if isinstance(event, Calls) else []:
        yield from {rule.source for rule in rules if _fires(rule, call, facts)}


def _fires(rule: HouseRule, call: Call, facts: Facts) -> bool:
    subject = HouseRules.of(facts).tried(breach, rule, call)
    if not subject or rule.kind == "after":
        return False
    return rule.kind != "before" or bool(Steps.of(facts).why_due(rule, facts.ledger))
