"""The runs of checks. A red one stays red until a run that covers it has passed."""

from __future__ import annotations

from selfsense.base.record import Record, list_of
from selfsense.facts.ledger import coverage
from selfsense.model.run import Run
from selfsense.readers.paths import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.act import Act
    from selfsense.model.events import JobEnd

MOST_RUNS = 24


class Runs(Record):
    items: list[Run] = list_of(Run)

    def standing(self) -> list[Run]:
        """Those that no later run has replaced, oldest first."""
        return [run for run in self.items if not run.replaced_at]

    def red(self) -> list[Run]:
        return [run for run in self.items if run.is_red]

    def later_of_its_check(self, run: Run) -> list[Run]:
        """A task that failed in one check is known by its name too, whatever it next shows."""
        later = [each for each in self.items if each.order > run.order]
        return [each for each in later if each.check == run.check or each.tool == run.tool]

    def last_like(self, run: Run) -> Run | None:
        return next((old for old in reversed(self.items) if coverage.is_same(run, old)), None)

    def add(self, run: Run) -> None:
        self._supersede(run)
        self.items.append(run)
        if len(self.items) > MOST_RUNS:
            # A red one is the last to be forgotten.
            self.items.remove(min(self.items, key=lambda old: (not old.replaced_at, old.is_red)))

    def unsettled(self, job: str) -> list[Run]:
        """A job's runs; or with no job, the latest run if its output went to a file."""
        if job:
            return [run for run in self.standing() if run.job == job]
        return [run for run in self.items[-1:] if run.result in ("pending", "unknown")]

    def settle(self, run: Run, result: Run) -> None:
        """With what a later look at its output shows."""
        for name in ("result", "line", "tests", "failures", "failing", "files"):
            setattr(run, name, getattr(result, name))
        self._supersede(run)

    def end_job(self, end: JobEnd) -> None:
        runs = self.unsettled(end.job)
        for run in runs:
            if run.result != "pending":
                continue
            result = Run(line=end.summary)
            if run.exit_tells and end.failed is False:
                result.result = "passed"
            elif run.exit_tells and end.failed and len(runs) == 1:
                result.result = "failed"
            self.settle(run, result)

    def doubt_those_of(self, deleted: str) -> None:
        """What failed was all in a file that is gone, such as a probe of the agent's own."""
        for run in self.red():
            run.doubted = set(map(file_name, run.scope)) == {file_name(deleted)}

    def doubt_those_of_hook(self, failed: Act) -> None:
        """`failed` is the last of perhaps several tries."""
        for run in self.red():
            run.doubted = run.hook_of == failed.kind or (run.order == failed.order and run.is_task)

    def forget_failures_since(self, order: int) -> None:
        """They were caused by an edit that has been undone."""
        gone = [run for run in self.items if run.order > order and run.is_red and run.was_green]
        self.items = [run for run in self.items if run not in gone]
        orders = {run.order for run in gone}
        for run in self.items:
            if run.replaced_at in orders:
                run.replaced_at = 0

    def _note_isolated(self, narrow: Run, new: Run) -> None:
        """A failure with no name was found again by a narrower run, which now passes."""
        if new.result != "passed" or not narrow.failures or not narrow.is_narrowed:
            return
        for run in self.red():
            if run.order < narrow.order and run.failures == narrow.failures and not run.failing:
                run.mended = True

    def _supersede(self, new: Run) -> None:
        earlier = [old for old in self.standing() if old.order < new.order]
        for old in earlier if new.result != "pending" else []:
            cover = coverage.covers(new, old)
            if cover == "all" and (new.result != "empty" or old.result == "empty"):
                old.replaced_at = new.order
                self._note_isolated(old, new)
            elif new.result != "empty":
                old.doubted |= cover == "perhaps"
                old.mended |= cover == "failures"
