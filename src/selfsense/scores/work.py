"""What the work of this turn has been about, as hashed terms."""

from __future__ import annotations

from selfsense.base.lists import distinct, merge
from selfsense.facts.known import CheckState
from selfsense.readers.paths import file_name, is_source, last_parts
from selfsense.readers.terms import share, signature, terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from selfsense.model.call import Call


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
