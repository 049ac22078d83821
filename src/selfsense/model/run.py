"""One run of a check: what was run, on what, and how it ended."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.record import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal

    from selfsense.model.act import Act

    # An `empty` run is one in which no test ran.
    Result = Literal["passed", "failed", "empty", "pending", "unknown"]

CHECKS = ("tests", "build", "types", "lint")
ANY = "any"  # the check of a task that may run any of them, such as `make check`


class Run(Record):
    # From the command.
    check: str = ANY
    tool: str = ""  # `pytest`, or `npm test`
    is_task: bool = False  # the project defines what it runs
    language: str = ""  # empty if unknown
    folder: str = ""
    scope: list[str] = []  # files, folders or packages; none for everything
    only: str = ""  # a filter by name
    excludes: bool = False  # it leaves out some tests or rules
    is_cut: bool = False  # only the start of its output was shown, and it went on
    on_other_code: bool = False  # the work was stashed, to see how things stood before it
    is_followed: bool = False  # by a command in the same line that may have changed files
    exit_tells: bool = False  # the command's exit code is this run's

    # From the output.
    result: Result = "unknown"
    line: str = ""  # the line that shows the result
    tests: int = 0  # that passed or failed
    failures: int = 0
    failing: list[str] = []  # names of tests
    files: list[str] = []  # that the failures point to
    values: list[int] = []  # hashes of the literals that its failed assertions show
    hook_of: str = ""  # `commit` or `push`, if a hook of theirs refused in the same call
    was_stopped: bool = False
    partial: bool = False  # some of the output was cut off, so a pass is not certain

    tree: str = ""  # stands for all the files as they were just after it, if a look was taken

    # From the ledger.
    label: str = ""
    job: str = ""
    order: int = 0
    turn: int = 0
    at: float = 0.0
    replaced_at: int = 0  # the order of a later run that stands in its place
    doubted: bool = False  # a later run may have covered it
    mended: bool = False  # a narrower run has since passed what failed in it
    was_green: bool = False  # the same run passed before the agent's own edits

    @property
    def is_narrowed(self) -> bool:
        return bool(self.scope or self.only or self.excludes)

    @property
    def is_red(self) -> bool:
        """It failed, and nothing since has put that in doubt."""
        return self.result == "failed" and not (self.replaced_at or self.doubted or self.mended)


def last_part(test: str) -> str:
    """Of a test's name, as its file has it."""
    return test.rpartition(" > ")[2].rpartition(" › ")[2].rpartition("::")[2].rpartition(".")[2]


def gave(step: Run | Act) -> str:
    """Its command, and the line that shows how it ended."""
    ending = f"gave {quote(step.line, 120, 14)}" if step.line else "failed"
    return f"{quote(step.label, 160, 20)} {ending}"
