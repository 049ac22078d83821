"""The runs of checks. A red one stays red until a run that covers it has passed."""

from __future__ import annotations

from selfsense.base.lists import contains_any
from selfsense.base.record import Record, list_of
from selfsense.parse.call import ANY, LAST_FAILED, Act, Run
from selfsense.parse.paths import COMPILED, file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from selfsense.ledger.events import JobEnd

    # `failures`: it is narrower, but holds all that failed.
    Cover = Literal["all", "failures", "perhaps", "none"]

# Whether one run says anything about what another one ran.


def covers(new: Run, old: Run) -> Cover:
    if _ran_elsewhere(new, old):
        return "none"
    if old.is_task and (new.is_task or _holds_the_failures(new, old)):
        # A task's language is only what its output happened to show.
        return _within_a_language(new, old)
    if not languages_fit(new.language, old.language):
        return "none"
    is_other_tool = new.tool != old.tool and not (new.is_task or old.is_task)
    if new.check == old.check != "tests" and is_other_tool:
        return "none"  # one linter says nothing about another
    return _within_a_language(new, old)


def _within_a_language(new: Run, old: Run) -> Cover:
    if new.check != old.check:
        return "perhaps" if _may_include(new, old) else "none"
    if _takes_in(new, old):
        is_same_place = (
            new.place == old.place if new.place and old.place else new.folder == old.folder
        )
        return "all" if new.tool == old.tool and is_same_place else "perhaps"
    if _holds_the_failures(new, old):
        return "failures"
    return "perhaps" if _may_hold_the_failures(new, old) else "none"


def is_apart(new: Run, old: Run) -> bool:
    """Whether it surely ran other tests: another language's, or those of another folder."""
    is_other_suite = not (new.is_task and old.is_task) and not languages_fit(
        new.language, old.language
    )
    return _ran_elsewhere(new, old) or (is_other_suite and new.check == old.check == "tests")


def _ran_elsewhere(new: Run, old: Run) -> bool:
    """In another checkout, or in a folder below the old one that holds none of its failures."""
    if not (new.place and old.place):
        return False
    if new.checkout != old.checkout:
        return True
    if f"{old.place}/".startswith(f"{new.place}/") or new.place == ".":
        return False
    below = new.place.removeprefix(f"{old.place}/")
    has_paths = old.language == "python" or all("/" in path for path in old.files)  # Go's are bare
    are_known = old.files and has_paths and not old.is_task
    return bool(are_known) and not any(_is_within(path, below) for path in old.files)


def _may_hold_the_failures(new: Run, old: Run) -> bool:
    """Nothing says what failed, as when the runner itself was started in the wrong way."""
    if old.result != "failed" or old.failing or old.files or new.excludes:
        return False
    return new.tests > 0 and not old.failures if new.check == "tests" else bool(new.scope)


def languages_fit(one: str, other: str) -> bool:
    return not one or not other or one == other


def is_same(new: Run, old: Run) -> bool:
    fields = ("check", "tool", "folder", "place", "scope", "only", "excludes")
    return all(getattr(new, name) == getattr(old, name) for name in fields)


def _may_include(new: Run, old: Run) -> bool:
    """Whether a run of one check may have included a run of another."""
    if new.is_task and new.tool == old.tool:
        return _takes_in(new, old) or _searches_for_the_failures(new, old)
    if ANY in (new.check, old.check):
        return not new.is_narrowed or not old.is_task
    if old.check == "build":
        return new.check != "lint" or new.language in COMPILED
    return (old.check, new.check) == ("types", "build")


def _searches_for_the_failures(new: Run, old: Run) -> bool:
    """Its output was searched for each file that had failed."""
    sought = list(filter(None, new.only.strip("()").replace("\\", "").split("|")))
    return bool(old.files) and all(contains_any(path, sought) for path in old.files)


def _takes_in(new: Run, old: Run) -> bool:
    if new.excludes > old.excludes or new.only not in ("", old.only):
        return False
    # The shell stays where a `cd` left it, so no folder may mean the same folder.
    if new.folder and old.folder and not _is_within(old.folder, new.folder):
        return False
    if not new.scope:
        return True
    return bool(old.scope) and all(_is_within_any(place, new.scope) for place in old.scope)


def _holds_the_failures(new: Run, old: Run) -> bool:
    if new.excludes or old.result != "failed":
        return False
    if new.only == LAST_FAILED:
        return True
    if new.only:
        return _names_the_failures(new.only, old) or _compiles_again(new, old)
    if "::" in "".join(new.scope):
        return _names_the_failures(" ".join(new.scope), old)
    held = [_is_within_any(path, new.scope) for path in old.files]
    if old.check == "tests":  # a traceback names other files too
        return any(held)
    return bool(held) and all(held)


def _compiles_again(new: Run, old: Run) -> bool:
    """If no test could run at all, then any test of the same code shows that mended."""
    did_not_compile = old.language in COMPILED and not (old.failing or old.failures)
    return did_not_compile and new.scope == old.scope


def _names_the_failures(only: str, old: Run) -> bool:
    if not old.failing or len(old.failing) < old.failures:
        return False
    words = only.lower().translate(str.maketrans("|^$():~=/", "         ")).split()
    return all(any(word in name.lower() for word in words if word != "or") for name in old.failing)


def _is_within_any(path: str, places: list[str]) -> bool:
    return any(_is_within(path, place) for place in places)


def _is_within(path: str, place: str) -> bool:
    """Either may be relative to some folder that we do not know."""
    name = place.rpartition("/")[2] if place.startswith("@") else place  # a scoped package
    return f"/{name}/" in f"/{path}/" or f"/{place}".endswith(f"/{path}")


def is_run_of(path: str, run: Run) -> bool:
    """Whether a failure in this run pointed to the file."""
    return file_name(path) in map(file_name, run.files)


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
        return next((old for old in reversed(self.items) if is_same(run, old)), None)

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
            cover = covers(new, old)
            if cover == "all" and (new.result != "empty" or old.result == "empty"):
                old.replaced_at = new.order
                self._note_isolated(old, new)
            elif new.result != "empty":
                old.doubted |= cover == "perhaps"
                old.mended |= cover == "failures"
