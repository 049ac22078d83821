"""A project's memory: the commands that worked in it, its dead ends, and the checks found wrong.

It holds masked commands that the agent ran, and never their output.
"""

from __future__ import annotations

from selfsense.base.lists import distinct
from selfsense.base.record import Record, list_of
from selfsense.facts.dead_ends import DeadEnds, form_of
from selfsense.model.call import Missing
from selfsense.model.run import ANY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.facts.dead_ends import DeadEnd
    from selfsense.facts.known import Facts
    from selfsense.model.run import Run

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
