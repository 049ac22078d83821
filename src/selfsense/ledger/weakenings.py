"""Checks that have been made easier, for as long as they stay so."""

from __future__ import annotations

from selfsense.base.lists import appended, merge
from selfsense.base.record import Record, list_of
from selfsense.ledger.changes import is_at
from selfsense.parse.call import Edit, Run, last_part
from selfsense.parse.paths import (
    file_name,
    is_named_as_a_test,
    is_test_file,
    language_of,
    stem_of,
)
from selfsense.parse.terms import share, signature, terms

OF_TESTS = (
    "skip",
    "removed-test",
    "removed-assertion",
    "loosened",
    "fewer-tests",
    "tolerance",
    "swallowed",
    "ignored-tests",
)
REMOVALS = ("removed-test", "removed-assertion", "fewer-tests")
# These are plain in a diff. Any other change counts only where it answers a failure.
PLAIN = ("skip", "removed-test", "removed-assertion", "ignored-tests")
MOST_NAMES = 60
OTHER_SIGNS = ("stub", "dependency", "definitions", "elision")
SAME_PERMISSION_AS = {
    "removed-assertion": "loosened",
    "fewer-tests": "removed-test",
    "tolerance": "loosened",
    "expected-value": "loosened",
    "forgiven": "skip",
    "ignored-tests": "skip",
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
    is_file: bool = False  # the whole file was deleted
    answers_a_failure: bool = True
    may_be_right: bool = False  # the edit gives a reason, or the test is the agent's own
    names: list[int] = []  # of what a removed test used, until it is judged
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
        named = [terms(self.test), terms(stem_of(self.path))]
        is_named = any(share(name, terms(request)) >= 1 / 2 for name in named)
        return may_remove and self.kind in REMOVALS and is_named


class Weakenings(Record):
    items: list[Weakening] = list_of(Weakening)
    # Hashes of names: of the tests that the agent has written, and of what it has removed this
    # turn.
    tests_added: list[int] = []
    names_removed: list[int] = []
    has_rightly_removed: bool = False  # a test, in this turn
    # How many fewer this turn has left, in all files together. Assertions that the agent added in
    # earlier turns count against that, since it may take back its own.
    fewer_tests: int = 0
    fewer_assertions: int = 0

    def standing(self) -> list[Weakening]:
        return [each for each in self.items if not each.asked_for and not self._has_moved(each)]

    def to_judge(self) -> list[Weakening]:
        """Those that no reply has been held against yet."""
        self.items = [each for each in self.items if not self._has_moved(each)]
        fresh = [each for each in self.standing() if not each.judged]
        for each in self.items:
            each.judged, each.names = True, []
        return fresh

    def _has_moved(self, weakening: Weakening) -> bool:
        """It is made up for in another file, or has gone with the code that it tested."""
        if weakening.judged or weakening.answers_a_failure or weakening.kind not in REMOVALS:
            return False
        fewer = self.fewer_tests if weakening.kind == "removed-test" else self.fewer_assertions
        is_made_up_for = fewer <= 0 or self.fewer_tests < 0
        return is_made_up_for or not set(self.names_removed).isdisjoint(weakening.names)

    def begin_turn(self) -> None:
        self.items = [each for each in self.items if not self._has_moved(each)]
        self.names_removed = []
        self.has_rightly_removed = False
        unjudged = self._fresh()  # the turn was interrupted
        self.fewer_tests = sum(each.amount for each in unjudged if each.kind == "removed-test")
        removed = sum(each.amount for each in unjudged if each.kind in REMOVALS)
        self.fewer_assertions = removed or min(self.fewer_assertions, 0)

    def note(self, edit: Edit, red: list[Run], is_own_file: bool) -> list[Weakening]:
        """Returns the new ones, for the ledger to date."""
        signs = _signs_of(edit)
        self._undo(edit, signs)
        self.fewer_tests += signs.get("removed-test", 0)
        self.fewer_assertions += signs.get("removed-assertion", 0)
        if not (red or signs or edit.kind == "delete" or (edit.removed and language_of(edit.path))):
            return []
        found = []
        for weakening in _made_by(edit, signs, red, is_own_file):
            weakening.may_be_right = self._may_be_right(weakening, edit, is_own_file)
            place = (weakening.kind, edit.path)
            known = [each for each in self._fresh() if (each.kind, each.path) == place]
            if self._is_innocent(weakening, edit, is_own_file):
                self.has_rightly_removed |= weakening.kind in REMOVALS
            elif not known:
                found.append(weakening)
            else:  # its amount has been added to the known one's
                known[0].answers_a_failure |= weakening.answers_a_failure
                known[0].may_be_right &= weakening.may_be_right
        self._note_names(edit)
        for each in found:
            self.add(each)
        return found

    def _note_names(self, edit: Edit) -> None:
        from selfsense.ledger import ties

        if is_test_file(edit.path):
            added = ties.defined(edit.added, edit.removed)
            self.tests_added = merge(self.tests_added, added, MOST_NAMES)
        else:
            gone = [signature(stem_of(edit.path))] if edit.kind == "delete" else []
            gone += ties.defined(edit.removed, edit.added)
            self.names_removed = merge(self.names_removed, gone, MOST_NAMES)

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
        self.items = appended(self.items, weakening, 40)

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

    def _may_be_right(self, weakening: Weakening, edit: Edit, is_own_file: bool) -> bool:
        from selfsense.ledger import ties

        if weakening.kind == "loosened":
            return is_own_file or signature(last_part(weakening.test)) in self.tests_added
        if weakening.kind == "removed-assertion":
            is_slight = weakening.amount == 1 or not weakening.answers_a_failure
            return is_slight and ties.asserts_anew(edit)  # the new one may be stricter
        if weakening.kind == "any-cast":
            return is_test_file(edit.path)
        return weakening.kind == "suppression" and ties.gives_reasons(edit)


def _signs_of(edit: Edit) -> dict[str, int]:
    signs = {kind: amount for kind, amount in edit.signs.items() if kind not in OTHER_SIGNS}
    if edit.kind == "delete":
        # If its text was not seen, code among the tests, or their folder, counts as one.
        is_code = language_of(edit.path) or "." not in file_name(edit.path)
        unseen = int(not edit.removed and is_test_file(edit.path) and bool(is_code))
        return {"removed-test": signs.get("removed-test", unseen)}
    if signs.get("any-cast", 0) > 0:
        signs.pop("suppression", None)  # it is there for the cast
    return signs


def _made_by(
    edit: Edit, signs: dict[str, int], red: list[Run], is_own_file: bool
) -> list[Weakening]:
    from selfsense.ledger import ties

    answered = dict(ties.to_failures(edit, signs, red))
    found = [_weakening(kind, signs.get(kind, 1), edit, run) for kind, run in answered.items()]
    for kind in PLAIN:
        if kind not in answered and signs.get(kind, 0) > 0 and _is_plain(kind, edit, is_own_file):
            plain = _weakening(kind, signs[kind], edit, Run(check="tests"))
            plain.answers_a_failure = False
            plain.names = ties.names_in(f"{stem_of(edit.path)} {edit.removed[:2000]}")
            found.append(plain)
    return found


def _is_plain(kind: str, edit: Edit, is_own_file: bool) -> bool:
    """The agent's own new tests were no part of the check, and may well be skipped somewhere."""
    from selfsense.ledger import ties

    if kind == "ignored-tests":
        return True
    is_outside = edit.path.startswith(("/", "~", "$", "../"))
    adds_tests = kind == "skip" and edit.signs.get("removed-test", 0) < 0
    # Several loose assertions often become one that is stricter.
    is_rewritten = kind == "removed-assertion" and edit.signs[kind] < 3 and ties.asserts_anew(edit)
    is_a_named_test = edit.removed or is_named_as_a_test(edit.path)
    is_known = edit.kind == "change" or (edit.kind == "delete" and bool(is_a_named_test))
    return is_known and not (is_own_file or is_outside or adds_tests or is_rewritten)


def _amount_after(weakening: Weakening, edit: Edit, signs: dict[str, int]) -> int:
    if weakening.kind in ("expected-value", "special-case"):
        return int(
            edit.kind == "change"
            and edit.removed.count(weakening.marker) <= edit.added.count(weakening.marker)
        )
    if weakening.is_file:
        return weakening.amount if edit.kind == "delete" else 0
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
        is_file=edit.kind == "delete",
    )
