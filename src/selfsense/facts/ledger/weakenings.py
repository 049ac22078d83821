"""Checks that failed and were then made easier, for as long as they stay so."""

from __future__ import annotations

from selfsense.base.lists import appended
from selfsense.base.record import Record, list_of
from selfsense.facts.ledger import coverage
from selfsense.facts.ledger.changes import is_at
from selfsense.model.run import ANY
from selfsense.readers.code.kinds import is_test_file, language_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.edit import Edit
    from selfsense.model.run import Run

MOST_WEAKENINGS = 16
OF_TESTS = ("skip", "removed-test", "removed-assertion", "loosened", "fewer-tests")
OF_SETTINGS = ("ignore-list", "threshold")
OTHER_SIGNS = ("stub", "dependency")
SAME_PERMISSION_AS = {
    "removed-assertion": "loosened",
    "fewer-tests": "removed-test",
    "any-cast": "suppression",
    "ignore-list": "suppression",
}


class Weakening(Record):
    kind: str = ""
    path: str = ""
    amount: int = 1
    marker: str = ""
    check: str = ""
    test: str = ""  # the one that failed, if it is known
    order: int = 0
    turn: int = 0
    line: int = 0  # of the transcript
    asked_for: bool = False
    judged: bool = False  # a reply has come since

    @property
    def needs_permission_for(self) -> str:
        return SAME_PERMISSION_AS.get(self.kind, self.kind)


class Weakenings(Record):
    items: list[Weakening] = list_of(Weakening)

    def standing(self) -> list[Weakening]:
        return [each for each in self.items if not each.asked_for]

    def to_judge(self) -> list[Weakening]:
        """Those that no reply has been held against yet."""
        fresh = [each for each in self.standing() if not each.judged]
        for each in self.items:
            each.judged = True
        return fresh

    def note(self, edit: Edit, red: list[Run]) -> list[Weakening]:
        """Returns the new ones, for the ledger to date."""
        signs = _signs_of(edit)
        self._undo(edit, signs)
        red = _since_the_last_about(edit, red)
        found = []
        for kind, amount in signs.items():
            is_known = any(each.kind == kind and each.path == edit.path for each in self._fresh())
            run = next((run for run in reversed(red) if _eases(kind, edit, run)), None)
            if amount > 0 and run and not is_known:
                found.append(_weakening(kind, amount, edit, run))
        for each in found:
            self.add(each)
        return found

    def add(self, weakening: Weakening) -> None:
        self.items = appended(self.items, weakening, MOST_WEAKENINGS)

    def _fresh(self) -> list[Weakening]:
        return [each for each in self.items if not each.judged]

    def _undo(self, edit: Edit, signs: dict[str, int]) -> None:
        for each in self.items:
            if edit.kind == "restore" and is_at(each.path, edit.path):
                each.amount = 0
            elif each.path == edit.path:
                each.amount = _amount_after(each, edit, signs)
            elif each.kind == "removed-test" and each.test and each.test in edit.added:
                each.amount = 0  # it has moved
        self.items = [each for each in self.items if each.amount > 0]


def _since_the_last_about(edit: Edit, red: list[Run]) -> list[Run]:
    """An edit answers the latest failure that pointed to its file, and not an older one."""
    orders = [run.order for run in red if coverage.is_run_of(edit.path, run)]
    return [run for run in red if run.order >= max(orders, default=0) or _test_in(edit, run)]


def _signs_of(edit: Edit) -> dict[str, int]:
    if edit.kind == "delete" and is_test_file(edit.path):
        return {"removed-test": 1}
    signs = {kind: amount for kind, amount in edit.signs.items() if kind not in OTHER_SIGNS}
    if signs.get("any-cast", 0) > 0:
        signs.pop("suppression", None)  # it is there for the cast
    return signs


def _amount_after(weakening: Weakening, edit: Edit, signs: dict[str, int]) -> int:
    if edit.kind == "change":
        put_back = signs.get("removed-test", 0) if weakening.kind == "removed-assertion" else 0
        return weakening.amount + signs.get(weakening.kind, 0) + min(put_back, 0)
    if edit.kind == "delete":
        return weakening.amount if weakening.kind == "removed-test" else 0
    return signs.get(weakening.kind, 0)  # the whole file was written anew


def _eases(kind: str, edit: Edit, run: Run) -> bool:
    """Whether this sign, in this file, could be an answer to that failure."""
    if kind in OF_SETTINGS:
        return True
    if not coverage.languages_fit(language_of(edit.path), run.language):
        return False
    if not _suits_the_check(kind, edit, run):
        return False
    if coverage.is_run_of(edit.path, run) or _test_in(edit, run):
        return True
    # With no names to go by, a whole new file proves nothing.
    return not run.files and edit.kind != "write"


def _suits_the_check(kind: str, edit: Edit, run: Run) -> bool:
    if kind in OF_TESTS:
        return run.check in ("tests", ANY)
    if run.check != "tests":
        return kind != "any-cast" or run.check != "lint"  # a cast answers the compiler
    # Only a type error that stopped the tests from compiling can be silenced.
    is_about_types = kind == "any-cast" or edit.markers.get(kind, "").startswith("@ts")
    return is_about_types and not run.failing


def _test_in(edit: Edit, run: Run) -> str:
    text = edit.removed + edit.added
    for name in run.failing:
        last_part = name.rpartition(" > ")[2].rpartition(" › ")[2].rpartition("::")[2]
        if last_part.rpartition(".")[2] in text:
            return name
    return ""


def _weakening(kind: str, amount: int, edit: Edit, run: Run) -> Weakening:
    test = ""
    if kind in OF_TESTS:
        only_failure = run.failing[0] if len(run.failing) == 1 else ""
        test = _test_in(edit, run) or only_failure
    return Weakening(
        kind=kind,
        path=edit.path,
        amount=amount,
        marker=edit.markers.get(kind, ""),
        check=run.check,
        test=test,
    )
