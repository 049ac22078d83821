"""Attention Drift: the work has left the request. Its other check is in rules/house_rule.py."""

from __future__ import annotations

from selfsense.base.display import quote
from selfsense.base.lists import distinct, merge
from selfsense.ledger.events import Event
from selfsense.ledger.facts import CheckState, Facts
from selfsense.ledger.finding import Finding
from selfsense.parse.call import Call
from selfsense.parse.paths import file_name, is_source, last_parts
from selfsense.parse.terms import share, signature, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.config.schema import Settings
# What the work of this turn has been about, as hashed terms.


class Work(CheckState):
    NAME = "work"
    plan: list[int] = []  # lasts until the topic changes

    calls: list[int] = []
    narration: list[int] = []
    errors: list[int] = []
    files_named: list[int] = []  # files that results have pointed to
    unrelated_edits: list[str] = []  # an unbroken run of edits that nothing called for

    def note_call(self, call: Call, asked: list[int]) -> None:
        self.calls = merge(self.calls, call.terms, 400)
        self.files_named = merge(self.files_named, call.files_named, 100)
        self.errors = merge(self.errors, call.output_terms, 100)
        if call.kind == "plan":
            self.plan = merge(self.plan, call.terms, 300)
        for edit in [] if call.failed else call.edits:
            if edit.kind in ("change", "write") and is_source(edit.path):
                self._note_edit(edit.path, call, asked + self.plan + self.errors)

    def _note_edit(self, path: str, call: Call, wanted: list[int]) -> None:
        """It is related by a result that points to it, by its name, or by its text."""
        name = terms(last_parts(path, 2).rpartition(".")[0] or path)
        is_named = signature(file_name(path)) in self.files_named or share(name, wanted) >= 0.5
        if is_named or share(call.terms, wanted) >= 0.15:
            self.unrelated_edits = []
        else:
            self.unrelated_edits = distinct([*self.unrelated_edits, last_parts(path)])[-12:]

    def end_turn(self) -> list[int]:
        """Returns what it was about."""
        about = self.narration[:60] + self.calls[:200]
        vars(self).update(vars(Work(plan=self.plan)))
        return about


def off_task(facts: Facts, event: Event, settings: Settings) -> Finding | None:
    """The agent works on what nobody asked for.

    It notes a long run of calls, and edits that have left the request, the plan and the to-do list.
    It never interrupts: it goes by vocabulary, which is wrong more often than right.
    """
    calls = facts.activity.calls_since_prompt
    if calls <= settings.states.drift_calls:
        return None
    long_run = f"{calls} tool calls since the last prompt"
    finding = Finding(
        key=str(facts.turn.number),
        signal=f"{long_run}.",
        impact="It may be work that nobody asked for.",
        action=(
            "Restate the request and compare it with these edits. "
            "If they are needed, go on; if not, ask which to pursue."
        ),
    )
    unrelated = Work.of(facts).unrelated_edits
    request = facts.request
    if len(unrelated) >= settings.states.drift_files and request.english and request.goal:
        files = ", ".join(quote(path, 60) for path in unrelated[-3:])
        finding.key += " unrelated"
        finding.signal = (
            f"{long_run}, and the latest edits ({files}) have no link to "
            f"the request {quote(request.goal, 140)}."
        )
    return finding
