"""Counts of calls and of failures, and the background jobs that are running."""

from __future__ import annotations

from selfsense.base.lists import appended, contains_any, drop_oldest, merge
from selfsense.base.record import Record, dict_of, list_of, optional
from selfsense.model.call import Call, Refusal
from selfsense.readers.paths import file_name

REWRITING = ("git rebase", "--amend", "git reset")


class Activity(Record):
    UNSTORED = ("latest",)

    calls: int = 0
    calls_since_prompt: int = 0
    batches: int = 0
    changes: int = 0  # calls that may have changed something
    failures: int = 0
    failed_calls: list[int] = []  # the numbers of the latest
    failed_in_a_row: int = 0  # batches
    has_rewritten: bool = False  # the history of a branch
    refusal: Refusal | None = optional(Refusal)
    jobs: dict[str, Call] = dict_of(Call)
    touched: list[str] = []  # names of files that were read or edited, in any turn
    latest: list[Call] = list_of(Call)  # those of the last batch that ran

    def note_result(self, call: Call) -> None:
        self._note_refusal(call)
        if call.failed:
            self.failures += 1
            self.failed_calls = appended(self.failed_calls, self.calls, 8)
        else:
            self.changes += call.changes

    def _note_refusal(self, call: Call) -> None:
        """One guard is one obstacle, until a command has passed it."""
        new, old = call.refusal, self.refusal
        self.has_rewritten |= call.command != "" and contains_any(call.command, REWRITING)
        if new:
            is_same = old and (old.guard, old.verb, old.paths) == (new.guard, new.verb, new.paths)
            new.call = old.call if old and is_same else self.calls
            new.last_call = self.calls
            self.refusal = new
        elif old and "skip-hooks" not in call.hazards:
            has_passed = any(act.worked and act.kind == (old.verb or "push") for act in call.acts)
            self.refusal = None if has_passed else old

    def note_files(self, paths: list[str]) -> None:
        names = [file_name(path)[:60] for path in paths if "." in path]
        self.touched = merge(self.touched, names, 40)

    def end_batch(self, made: list[Call], joins: bool) -> None:
        self.latest = made
        if not made:
            return
        if not any(call.failed for call in made):
            self.failed_in_a_row = 0
        elif not joins or not self.failed_in_a_row:
            self.failed_in_a_row += 1

    def failures_within(self, calls: int) -> int:
        return sum(self.calls - number < calls for number in self.failed_calls)

    def with_its_job(self, call: Call) -> Call:
        """The look that finds a background command finished stands for that command."""
        if call.job and call.kind == "shell" and call.own_output:
            self.jobs[call.job] = call.replace(
                command="", terms=[], output_terms=[], edits=[], runs=[]
            )
            drop_oldest(self.jobs, 4)
        elif call.job in self.jobs and call.kind == "wait" and call.status != "pending":
            return _finished(self.jobs.pop(call.job), call)
        return call


def _finished(started: Call, look: Call) -> Call:
    return started.replace(
        status=look.status,
        result=look.result,
        error_lines=look.error_lines,
        error=look.error,
        order=look.order,
    )
