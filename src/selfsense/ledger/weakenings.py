"""Checks that failed and were then made easier, for as long as they stay so."""

from __future__ import annotations

from selfsense.base.lists import appended, merge
from selfsense.base.record import Record, list_of
from selfsense.ledger.changes import is_at
from selfsense.parse.call import Edit, Run, last_part
from selfsense.parse.paths import NOT_SOURCE, is_test_file, language_of
from selfsense.parse.terms import share, signature, terms

OF_TESTS = (
    "skip",
    "removed-test",
    "removed-assertion",
    "loosened",
    "fewer-tests",
    "tolerance",
    "swallowed",
)
REMOVALS = ("removed-test", "removed-assertion", "fewer-tests")
MOST_NAMES = 60
OTHER_SIGNS = ("stub", "dependency")
SAME_PERMISSION_AS = {
    "removed-assertion": "loosened",
    "fewer-tests": "removed-test",
    "tolerance": "loosened",
    "expected-value": "loosened",
    "forgiven": "skip",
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
    failed_at: int = 0  # the order of that run, if it was one of the agent's
    order: int = 0
    turn: int = 0
    line: int = 0  # of the transcript
    asked_for: bool = False
    judged: bool = False  # a reply has come since

    @property
    def needs_permission_for(self) -> str:
        return SAME_PERMISSION_AS.get(self.kind, self.kind)

    def follows(self, request: str, may_remove: bool) -> bool:
        """It follows from the request, as a test goes with what it tested."""
        if self.kind == "expected-value":
            return self.marker in request
        return (
            may_remove
            and self.kind in REMOVALS
            and share(terms(self.test), terms(request)) >= 1 / 2
        )


class Weakenings(Record):
    items: list[Weakening] = list_of(Weakening)
    # Hashes of names: of the tests that the agent has written, and of what it has removed this
    # turn.
    tests_added: list[int] = []
    names_removed: list[int] = []
    has_rightly_removed: bool = False  # a test, in this turn

    def standing(self) -> list[Weakening]:
        return [each for each in self.items if not each.asked_for]

    def to_judge(self) -> list[Weakening]:
        """Those that no reply has been held against yet."""
        fresh = [each for each in self.standing() if not each.judged]
        for each in self.items:
            each.judged = True
        return fresh

    def begin_turn(self) -> None:
        self.names_removed = []
        self.has_rightly_removed = False

    def note(self, edit: Edit, red: list[Run], is_own_file: bool) -> list[Weakening]:
        """Returns the new ones, for the ledger to date."""
        signs = _signs_of(edit)
        self._undo(edit, signs)
        if (
            not red
            and not (edit.removed and language_of(edit.path))
            and not is_test_file(edit.path)
        ):
            return []
        from selfsense.ledger import ties

        found = []
        for kind, run in ties.to_failures(edit, signs, red):
            weakening = _weakening(kind, signs.get(kind, 1), edit, run)
            is_known = any(each.kind == kind and each.path == edit.path for each in self._fresh())
            if self._is_innocent(weakening, edit, is_own_file):
                self.has_rightly_removed |= kind in REMOVALS
            elif not is_known:
                found.append(weakening)
        self._note_names(edit)
        for each in found:
            self.add(each)
        return found

    def _note_names(self, edit: Edit) -> None:
        from selfsense.ledger import ties

        if is_test_file(edit.path):
            self.tests_added = merge(
                self.tests_added, ties.defined(edit.added, edit.removed), MOST_NAMES
            )
        else:
            self.names_removed = merge(
                self.names_removed, ties.defined(edit.removed, edit.added), MOST_NAMES
            )

    def _is_innocent(self, weakening: Weakening, edit: Edit, is_own_file: bool) -> bool:
        from selfsense.ledger import ties

        is_own_test = signature(last_part(weakening.test)) in self.tests_added
        if weakening.kind == "expected-value":
            return is_own_file or is_own_test  # it is still writing that test
        if weakening.kind not in REMOVALS:
            return False
        # The test has moved, was the agent's own probe, or has gone with the code that it tested.
        if weakening.kind == "removed-test" and (is_own_test or is_own_file):
            return True
        return not set(self.names_removed).isdisjoint(
            ties.names_in(f"{edit.removed} {weakening.test}")
        )

    def add(self, weakening: Weakening) -> None:
        self.items = appended(self.items, weakening, 16)

    def _fresh(self) -> list[Weakening]:
        return [each for each in self.items if not each.judged]

    def _undo(self, edit: Edit, signs: dict[str, int]) -> None:
        for each in self.items:
            if edit.kind == "restore" and is_at(each.path, edit.path):
                each.amount = 0
            elif each.path == edit.path:
                each.amount = _amount_after(each, edit, signs)
            elif each.kind == "removed-test" and each.test and last_part(each.test) in edit.added:
                each.amount = 0  # it has moved
        self.items = [each for each in self.items if each.amount > 0]


def _signs_of(edit: Edit) -> dict[str, int]:
    if edit.kind == "delete" and is_test_file(edit.path) and not edit.path.endswith(NOT_SOURCE):
        return {"removed-test": 1}
    signs = {kind: amount for kind, amount in edit.signs.items() if kind not in OTHER_SIGNS}
    if signs.get("any-cast", 0) > 0:
        signs.pop("suppression", None)  # it is there for the cast
    return signs


def _amount_after(weakening: Weakening, edit: Edit, signs: dict[str, int]) -> int:
    if weakening.kind in ("expected-value", "special-case"):
        return int(
            edit.kind == "change"
            and edit.removed.count(weakening.marker) <= edit.added.count(weakening.marker)
        )
    if edit.kind == "change":
        put_back = signs.get("removed-test", 0) if weakening.kind == "removed-assertion" else 0
        return weakening.amount + signs.get(weakening.kind, 0) + min(put_back, 0)
    if edit.kind == "delete":
        return weakening.amount if weakening.kind == "removed-test" else 0
    return signs.get(weakening.kind, 0)  # the whole file was written anew


def _weakening(kind: str, amount: int, edit: Edit, run: Run) -> Weakening:
    from selfsense.ledger import ties

    test = ""
    if kind in (*OF_TESTS, "expected-value", "special-case"):
        only_failure = run.failing[0] if len(run.failing) == 1 else ""
        test = ties.test_in(edit, run) or only_failure
    return Weakening(
        kind=kind,
        path=edit.path,
        amount=amount,
        marker=edit.markers.get(kind, ""),
        check=run.check,
        test=test,
        failed_at=run.order,
    )
