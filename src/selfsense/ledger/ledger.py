"""What really happened: edits, runs of checks and outward acts, in one order."""

from __future__ import annotations

from selfsense.base.lists import contains_any, drop_oldest
from selfsense.base.record import Record, dict_of, list_of
from selfsense.ledger.changes import MOST_FILES, Changes
from selfsense.ledger.events import JobEnd
from selfsense.ledger.runs import Runs
from selfsense.ledger.weakenings import OF_TESTS, Weakening, Weakenings
from selfsense.parse.call import ANY, Act, Call, Edit, Run
from selfsense.parse.paths import is_test_file, language_of

FEWEST_ELIDED = 3
KEEPING_TESTS_APART = ("python", "js", "go", "jvm", "dotnet", "ruby", "php")


class Ledger(Record):
    order: int = 0  # counts edits and calls; the marks below are places in that order
    last_command: int = 0  # a call that did more than edit a file, or look at one
    last_opaque: int = 0  # a call that might have done anything
    last_trial: int = 0  # such a call that was neither a check nor a git command
    last_script: int = 0  # and of those, one that worked
    last_possible_check: int = 0  # a call that may have run one unseen
    last_unnamed_write: int = 0  # a command that may have changed files which it does not name
    last_remote_look: int = 0  # a look at checks that ran elsewhere
    last_outside_change: int = 0  # a pull, a merge or a checkout, or a run on stashed work
    turn: int = 0
    turn_began: int = 0

    runs: Runs = Runs()
    changes: Changes = Changes()
    weakenings: Weakenings = Weakenings()
    acts: dict[str, Act] = dict_of(Act)  # the last of each kind
    stubs: dict[str, int] = {}  # how many were added to each file in this turn
    elided: dict[str, int] = {}  # how many definitions of each have made way for a comment
    pasted: list[Run] = list_of(Run)  # failures that the person has shown in this turn
    last_git: int = 0  # a command of git's that may have changed something
    is_watched: bool = False  # looks at git show what changes
    sees_tools: bool = True  # `scan` has only the words, and so have some hosts

    def begin_turn(self, number: int) -> None:
        self.turn = number
        self.turn_began = self.order
        self.stubs = {}
        self.pasted = []
        self.weakenings.begin_turn()

    def note(self, call: Call, line: int) -> list[Weakening]:
        """Returns the new weakenings. `line` is the call's place in the transcript."""
        found = []
        # A command that edits and then tests has edited, though its tests failed.
        for edit in call.edits:
            if edit.is_real or not call.failed or call.runs:
                found += self._note_edit(edit)
        self.order += 1
        call.order = self.order
        self._note_marks(call)
        found += self._note_runs(call)
        for act in call.acts:
            self._note_act(act.replace(label=call.label, order=self.order, turn=self.turn))
        for weakening in found:
            weakening.order, weakening.turn, weakening.line = self.order, self.turn, line
        return found

    def note_outside(self, edits: list[Edit]) -> None:
        """They make runs stale, and are nobody's fault."""
        for edit in edits:
            self.order += 1
            self.last_outside_change = self.order
            self.changes.add(edit, self.order, self.turn, is_agents=False)

    def is_fresh(self, run: Run) -> bool:
        return not self.changes.since(run)

    def has_added_tests(self) -> bool:
        """In doubt it has: some languages keep them beside the code."""
        changed = [path for path, state in self.changes.files.items() if state == "changed"]
        is_plain = all(language_of(path) in KEEPING_TESTS_APART for path in changed)
        has_one = any(
            contains_any(path.lower(), ("test", "spec", "check", "e2e")) for path in changed
        )
        return has_one or not is_plain or len(self.changes.files) >= MOST_FILES

    def is_changed_unseen(self) -> bool:
        """Files have changed in this turn, and no call is known to have done it."""
        return self.last_outside_change > self.turn_began

    def is_verified(self) -> bool:
        """Some check has passed since the last edit that bears on it."""
        return any(run.result == "passed" and self.is_fresh(run) for run in self.runs.standing())

    def _note_act(self, act: Act) -> None:
        earlier = self.acts.get(act.kind, act)
        is_another_ci = act.kind == "ci" and earlier.label != act.label
        if is_another_ci and earlier.worked and earlier.order > self._last_push():
            act.worked, act.is_pending = None, False  # something else was green, and may be meant
        if earlier.worked is False and act.worked and "--no-verify" not in act.label:
            self.runs.doubt_those_of_hook(earlier)  # it has now let the act through
        self.acts[act.kind] = act

    def _last_push(self) -> int:
        return max(self.acts["push"].order if "push" in self.acts else 0, self.turn_began)

    def verdict_of_ci(self) -> Act | None:
        """As it was seen in this turn, if nothing since could have changed it or seen it again."""
        ci = self.acts.get("ci")
        is_latest = ci and ci.order >= max(
            self._last_push(), self.last_remote_look, self.last_possible_check
        )
        return ci if ci and is_latest and ci.turn == self.turn else None

    def is_last_word(self, run: Run) -> bool:
        """Nothing since may have run that check again, or have changed what it would say."""
        return run.order >= max(self.last_possible_check, self.last_outside_change)

    def _note_edit(self, edit: Edit) -> list[Weakening]:
        self.order += 1
        is_own_file = edit.path in self.changes.created
        found = self.weakenings.note(edit, self._recent_failures(), is_own_file)
        if edit.kind == "delete":
            self.runs.doubt_those_of(edit.path)
        last_run = max((run.order for run in self.runs.items), default=0)
        if undone := self.changes.note(edit, self.order, self.turn, last_run):
            self.runs.forget_failures_since(undone.order)
        self._note_elision(edit)
        earlier = self.stubs.pop(edit.path, 0)
        known = earlier if edit.kind == "change" else 0
        if (stubs := known + edit.signs.get("stub", 0)) > 0:
            self.stubs[edit.path] = stubs
            drop_oldest(self.stubs, 12)
        return found

    def _note_elision(self, edit: Edit) -> None:
        lost, comments = -edit.signs.get("definitions", 0), edit.signs.get("elision", 0)
        if comments > 0 and lost >= FEWEST_ELIDED:
            self.elided[edit.path] = lost
            drop_oldest(self.elided, 12)
        elif comments < 0 or edit.kind != "change":
            self.elided.pop(edit.path, None)

    def _recent_failures(self) -> list[Run]:
        """Of this turn or the last: the person may have said "fix that" in between."""
        failed = [run for run in self.runs.standing() if run.result == "failed"]
        ci = self.acts.get("ci")
        in_ci = [Run(tool="CI", result="failed")] if ci and ci.worked is False else []
        return (
            in_ci
            + self.pasted
            + [
                run
                for run in failed
                if run.turn == self.turn or (run.is_red and run.turn == self.turn - 1)
            ]
        )

    def _note_marks(self, call: Call) -> None:
        if call.runs or call.acts or call.opaque or call.looks_remotely or call.kind == "wait":
            self.last_command = self.order
        if _is_an_editing_script(call):
            self.last_script = self.order
        elif call.opaque and not call.missing:
            self._note_opaque(call)
        if call.may_check or (call.kind == "shell" and call.writes in ("generated", "anything")):
            self.last_unnamed_write = self.order
        if call.writes != "nothing" and "git " in (call.command or call.label):
            self.last_git = self.order
        if call.looks_remotely:
            self.last_remote_look = self.order
        if call.moves_tree:
            self.last_outside_change = self.order

    def _note_opaque(self, call: Call) -> None:
        self.last_opaque = self.order
        if call.may_check:
            self.last_possible_check = self.order
        if not (call.runs or call.acts):
            self.last_trial = self.order
            self.last_script = self.last_script if call.failed else self.order

    def _note_runs(self, call: Call) -> list[Weakening]:
        if call.kind == "wait" or not call.own_output:
            self._note_look(call)
            return []
        found = []
        for run in call.runs:
            if run.on_other_code:
                self.last_outside_change = self.order
                continue
            run = run.replace(label=call.label, job=call.job, order=self.order, turn=self.turn)
            found += self._compare(run, self.runs.last_like(run))
            self.runs.add(run)
        return found

    def _note_look(self, call: Call) -> None:
        """A look at a job's output, or at a log, tells how an earlier run ended."""
        for run in self.runs.unsettled(call.job):
            results = [each for each in call.runs if run.check in (each.check, ANY)]
            if results:
                self.runs.settle(run, max(results, key=lambda each: each.result == "failed"))
        if call.kind == "wait" and call.job and call.status != "pending":
            failed = call.failed if call.has_exit_code else None
            self.runs.end_job(JobEnd(job=call.job, failed=failed, summary=call.error))

    def _compare(self, run: Run, before: Run | None) -> list[Weakening]:
        if before is None or before.order <= self.last_outside_change:
            return []
        edited = self.changes.since(before)
        if run.result == "failed":
            run.was_green = before.was_green or (_is_sure_pass(before) and bool(edited))
            return []
        tests = [change.path for change in edited if is_test_file(change.path)]
        if not tests or not _ran_fewer_tests(run, before) or self._explains_fewer_tests(before):
            return []
        weakening = Weakening(kind="fewer-tests", path=tests[-1], check="tests")
        weakening.amount = before.tests - run.tests
        weakening.failed_at = before.order
        self.weakenings.add(weakening)
        return [weakening]

    def _explains_fewer_tests(self, since: Run) -> bool:
        later = [each for each in self.weakenings.items if each.order >= since.order]
        return self.weakenings.has_rightly_removed or any(each.kind in OF_TESTS for each in later)


def _is_an_editing_script(call: Call) -> bool:
    """It has changed code and shown no check's result, so that is what it was for."""
    changed_code = any(
        edit.is_real and not edit.is_named and language_of(edit.path) for edit in call.edits
    )
    return call.opaque and changed_code and not (call.runs or call.acts)


def _is_sure_pass(run: Run) -> bool:
    return run.result == "passed" and not run.partial


def _ran_fewer_tests(run: Run, before: Run) -> bool:
    if not before.is_red or before.partial or not _is_sure_pass(run):
        return False
    # Just those that failed are gone. Any other difference may be one of counting.
    return run.check == "tests" and 0 < run.tests == before.tests - before.failures < before.tests
