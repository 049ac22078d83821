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
# What people call such files when they ask for them, by the files' endings.
EVERYDAY_NAMES = {
    "html htm css scss jsx tsx vue svelte astro": "web website webpage site page frontend screen",
    "sql prisma": "database schema migration table",
    "yml yaml toml ini json": "config configuration settings workflow pipeline",
}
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
        kinds = [term for path in call.edited for term in _kind_of(path) if term in asked]
        self.calls = merge(self.calls, call.terms + kinds, 400)
        self.files_named = merge(self.files_named, call.files_named, 100)
        self.errors = merge(self.errors, call.output_terms, 100)
        if call.kind == "plan":
            self.plan = merge(self.plan, call.terms, 300)
        for edit in [] if call.failed else call.edits:
            if edit.kind in ("change", "write") and is_source(edit.path):
                self._note_edit(edit.path, call, asked + self.plan + self.errors)

    def _note_edit(self, path: str, call: Call, wanted: list[int]) -> None:
        """It is related by a result that points to it, by its name or kind, or by its text."""
        name = terms(last_parts(path, 2).rpartition(".")[0] or path)
        is_named = signature(file_name(path)) in self.files_named or share(name, wanted) >= 0.5
        if is_named or share(_kind_of(path), wanted) or share(call.terms, wanted) >= 0.15:
            self.unrelated_edits = []
        else:
            self.unrelated_edits = distinct([*self.unrelated_edits, last_parts(path)])[-12:]

    def end_turn(self) -> list[int]:
        """Returns what it was about."""
        about = self.narration[:60] + self.calls[:200]
        vars(self).update(vars(Work(plan=self.plan)))
        return about


def _kind_of(path: str) -> list[int]:
    ending = path.rpartition(".")[2].lower()
    return terms(" ".join(name for each, name in EVERYDAY_NAMES.items() if ending in each.split()))


def off_task(facts: Facts, event: Event, settings: Settings) -> Finding | None:
    """The agent works on what nobody asked for.

    A long run of calls is only a note. If its latest edits have no link to the request, the plan,
    the to-do list or any result, the agent is asked whether they belong. That goes by vocabulary,
    so you are not told.
    """
    calls = facts.activity.calls_since_prompt
    if calls <= settings.states.drift_calls:
        return None
    finding = Finding(
        key=str(facts.turn.number),
        signal=f"{calls} tool calls since the last prompt.",
        impact="It may be work that nobody asked for.",
        action="Has the work left the request? If so, say so, and ask which to pursue.",
    )
    unrelated = Work.of(facts).unrelated_edits
    request = facts.request
    if len(unrelated) >= settings.states.drift_files and request.english and request.goal:
        files = ", ".join(quote(path, 60) for path in unrelated[-3:])
        finding.key = f"{request.turn} unrelated"
        finding.self_check = True
        finding.signal = (
            f"The request was {quote(request.goal, 140)}. The latest edits are to {files}."
        )
    return finding
