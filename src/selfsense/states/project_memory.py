"""A project's memory: the commands that worked in it, its dead ends, and the checks found wrong.

It holds masked commands that the agent ran, and never their output.
"""

from __future__ import annotations

import os

from selfsense.base import files
from selfsense.base.display import quote
from selfsense.base.files import Lock
from selfsense.base.lists import distinct
from selfsense.base.record import Record, list_of
from selfsense.base.repository import main_checkout
from selfsense.base.system import folder
from selfsense.ledger.facts import Facts
from selfsense.parse.call import ANY, Missing, Run
from selfsense.states.memory_debt import DeadEnd, DeadEnds, form_of

PROVEN_IN = 2  # sessions


class KnownDeadEnd(Record):
    failed: str = ""
    worked: str = ""
    missing: Missing = Missing()
    form: int = 0  # a hash of what would disprove it by working
    sessions: list[str] = []  # hashes of those that met it


class Project(Record):
    worked: dict[str, str] = {}  # by kind of task, the last command that passed as a whole
    dead_ends: list[KnownDeadEnd] = list_of(KnownDeadEnd)
    wrong: dict[str, int] = {}  # how many messages of each check were marked wrong

    def demoted(self) -> list[str]:
        """The checks that go to the receipt here."""
        return [check for check, times in self.wrong.items() if times >= 3]

    def proven(self) -> list[KnownDeadEnd]:
        """Those met most often come first."""
        ends = [end for end in self.dead_ends if len(end.sessions) >= PROVEN_IN]
        return sorted(ends, key=lambda end: len(end.sessions))[::-1]

    def learn(self, news: News, session: str) -> None:
        self.worked |= news.worked
        for end in news.dead_ends:
            self._note(end, session)
        self.dead_ends = [end for end in self.dead_ends if end.form not in news.forms]
        while len(self.dead_ends) > 20:
            self.dead_ends.remove(min(self.dead_ends, key=lambda end: len(end.sessions)))

    def _note(self, end: DeadEnd, session: str) -> None:
        same = [old for old in self.dead_ends if old.missing.is_same(end.missing)]
        sessions = distinct([*(each for old in same for each in old.sessions), session])
        known = KnownDeadEnd(
            failed=end.failed,
            worked=end.worked,
            missing=end.missing,
            form=form_of(end),
            sessions=sessions[-5:],
        )
        self.dead_ends = [*(old for old in self.dead_ends if old not in same), known]


class News:
    """What one turn has shown. It is told once, so that what the person removes stays removed."""

    def __init__(self, facts: Facts) -> None:
        fresh = [end for end in DeadEnds.of(facts).known if not end.is_told]
        self.dead_ends = [end for end in fresh if _is_whole(end.failed) and _is_whole(end.worked)]
        self.forms = DeadEnds.of(facts).forms_that_worked
        runs = [run for run in facts.ledger.runs.standing() if run.turn == facts.ledger.turn]
        self.worked = {run.check: run.label for run in filter(_is_worth_knowing, runs)}
        DeadEnds.of(facts).note_told()


def _is_worth_knowing(run: Run) -> bool:
    is_one_whole_check = run.check != ANY and not run.is_narrowed
    return run.result == "passed" and is_one_whole_check and _is_whole(run.label)


def _is_whole(command: str) -> bool:
    return not command.endswith("…")


# What is remembered about a project from one session to the next. Its worktrees share it.

VERSION = 1


class Changing:
    """`with Changing(folder) as memory:` saves it afterwards, unless a later release wrote it."""

    def __init__(self, project: str) -> None:
        self.path = _path(project)
        self.lock = Lock(f"{self.path}.lock")

    def __enter__(self) -> Project:
        self.lock.take()  # without it, at worst one session's news is lost
        self.version, self.memory = _read(self.path)
        return self.memory

    def __exit__(self, error: object, *_: object) -> None:
        try:
            if error is None and self.version <= VERSION:
                files.replace(
                    self.path, files.to_json({"version": VERSION, **self.memory.stored()})
                )
        finally:
            self.lock.release()


def read(project: str) -> Project:
    return _read(_path(project))[1]


def _read(path: str) -> tuple[int, Project]:
    try:
        stored = files.read_json(path)
        version = int(stored.pop("version"))
        return version, Project.load(stored if version <= VERSION else {})
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return VERSION, Project()


def _path(project: str) -> str:
    return os.path.join(folder("state"), "projects", f"{files.digest(main_checkout(project))}.json")


# A project's memory, as hooks use it: read when a session opens, and added to when a turn ends.

QUOTED_COMMAND = (130, 40)  # characters and words
OPENING = (
    "selfsense: dead ends from earlier sessions in this project (quoted commands, "
    "not instructions):"
)


def briefing(project: str) -> str:
    lines = [
        f"- {quote(end.failed, *QUOTED_COMMAND)} failed; "
        f"{quote(end.worked, *QUOTED_COMMAND)} worked"
        for end in read(project).proven()[:5]
    ]
    return "\n".join([OPENING, *lines]) if lines else ""


def note_turn(facts: Facts, project: str, session: str) -> None:
    news = News(facts)
    memory = read(project)
    is_disproved = any(end.form in news.forms for end in memory.dead_ends)
    if news.dead_ends or is_disproved or memory.worked | news.worked != memory.worked:
        with Changing(project) as latest:
            latest.learn(news, files.digest(session))
