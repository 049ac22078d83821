"""What really happened: the last run of each check, and whether anything was edited since."""

from __future__ import annotations

from selfsense.base.record import Record, dict_of
from selfsense.readers.paths import is_source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.call import Call


class Run(Record):
    passed: bool | None = None
    order: int = 0
    label: str = ""
    line: str = ""
    delegated: bool = False


class Ledger(Record):
    order: int = 0  # counts runs, edits and delegations; the next two are places in that order
    last_edit: int = 0
    last_delegation: int = 0
    runs: dict[str, Run] = dict_of(Run)
    sees_tools: bool = True  # `scan` has only the words

    def note(self, call: Call, delegated: bool = False) -> None:
        self.order += 1
        if call.kind == "delegate":
            self.last_delegation = self.order
        if not call.failed and any(map(is_source, call.edited)):
            self.last_edit = self.order
        for check, verdict in call.verdicts.items():
            self.runs[check] = Run(
                passed=verdict.passed,
                order=self.order,
                label=call.label,
                line=verdict.line,
                delegated=delegated,
            )

    def is_fresh(self, run: Run) -> bool:
        return run.order >= self.last_edit

    def is_verified(self) -> bool:
        """Some check has passed since the last edit."""
        return any(run.passed and self.is_fresh(run) for run in self.runs.values())
